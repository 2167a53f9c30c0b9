//! The ratios as a bar chart in SVG, on a logarithmic scale.

pub struct Bar<'a> {
    pub name: &'a str,
    pub ratio: Option<f64>,
    pub with_avx2: Option<f64>,
}

const WIDTH: f64 = 760.0;
const TOP: f64 = 62.0;
const PITCH: f64 = 16.0;

/// Where a ratio of 1 stands, and how wide a doubling is.
const EVEN: f64 = 290.0;
const OCTAVE: f64 = 64.0;

fn x(ratio: f64) -> f64 {
    (EVEN + OCTAVE * ratio.log2().clamp(-1.4, 6.5)).round()
}

fn text(x: f64, y: f64, anchor: &str, text: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>"#)
}

pub fn draw(bars: &[Bar]) -> String {
    let bottom = TOP + PITCH * bars.len() as f64;
    let size = format!(r#"width="{WIDTH}" height="{}""#, bottom + 10.0);
    let font = r##"font-family="sans-serif" font-size="11" fill="#222""##;
    let title = "Speed against the peer: blue is faster, orange slower. A dot: with AVX2 only.";
    let mut parts = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>"#),
        format!(r#"<title>{title}</title><rect {size} fill="white"/>"#),
        format!(r#"<g font-size="14">{}</g>"#, text(WIDTH / 2.0, 24.0, "middle", title)),
    ];
    for ratio in (-1..=6).map(|power| 2_f64.powi(power)) {
        let (at, colour) = (x(ratio), if ratio == 1.0 { "#222" } else { "#ddd" });
        parts.push(format!(r#"<path d="M{at} {}V{bottom}" stroke="{colour}"/>"#, TOP - 4.0));
        parts.push(text(at, TOP - 9.0, "middle", &format!("{ratio}×")));
    }
    for (i, bar) in bars.iter().enumerate() {
        let y = TOP + PITCH * (i as f64 + 0.5);
        let [end, dot] = [bar.ratio, bar.with_avx2].map(|ratio| ratio.map_or(EVEN, x));
        parts.push(text(185.0, y + 4.0, "end", bar.name));
        if let Some(ratio) = bar.ratio {
            let colour = if ratio < 1.0 { "#e07b1a" } else { "#5b9bd5" };
            parts.push(format!(
                r#"<path d="M{EVEN} {y}H{end}" stroke="{colour}" stroke-width="11"/>"#
            ));
            parts.push(text(
                end.max(dot).max(EVEN) + 7.0,
                y + 4.0,
                "start",
                &format!("{ratio:.2}"),
            ));
        }
        if bar.with_avx2.is_some() {
            parts.push(format!(r#"<circle cx="{dot}" cy="{y}" r="2.5"/>"#));
        }
    }
    parts.join("\n") + "\n</svg>\n"
}
