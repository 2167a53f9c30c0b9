/* Gavial: fast, constant-time cryptography whose keys and ciphertexts look like random bytes.
 * Nobody has audited this code. Licence: MIT or Apache-2.0.
 *
 * `cargo xtask header` writes this file from crates/ffi/src.
 *
 * - Outputs come first. A function gives GAVIAL_OK, which is zero, or says why it failed.
 * - A null pointer is an error, unless it comes with a length of zero.
 * - A parameter named `..._len` is in bytes and must be exact. One named `capacity` may be larger.
 * - Text that is written ends in a zero byte, so it needs a capacity of *text_len + 1. The length
 *   is set even if the capacity is too small: ask with NULL and 0.
 * - Arrays of fixed size may overlap each other. No other output may overlap another argument.
 * - After a failure a new object is NULL, and no buffer holds a secret of that call.
 * - Each object has a function that wipes and frees it, and accepts NULL.
 * - Any number of threads may use an object at once where it is const. Where it is not, only one.
 * - Nothing needs initialising. Any call fits a stack of 256 KiB.
 */

#ifndef GAVIAL_H
#define GAVIAL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define GAVIAL_MUST_CHECK __attribute__((__warn_unused_result__))
#else
#define GAVIAL_MUST_CHECK
#endif

/* The version of this header, and that of the library in use. */
#define GAVIAL_VERSION "0.2.0"
const char *gavial_version(void);

/* GAVIAL_OK, or one of the GAVIAL_ERROR constants. Later versions may add to those. */
typedef int gavial_status;

/* A sentence that names the cause of this thread's last failure, and holds no secret. The text
 * lasts until the thread fails again or ends. */
const char *gavial_error_message(void);

/* Zeroes memory, in a way that the compiler cannot remove. */
void gavial_wipe(void *secret, size_t secret_len);

/* A socket, as the system gives it. */
#ifdef _WIN32
typedef uintptr_t gavial_socket;
#else
typedef int gavial_socket;
#endif

/* One message of a batch. */
typedef struct gavial_bytes {
    const void *data;
    size_t len;
} gavial_bytes;

/* The ends of a stream. They are called on the caller's thread, and must not throw or jump out.
 * One reads up to `capacity` bytes and gives their number, 0 at the end, or -1 on failure. The
 * other writes all of the data and gives 0, or anything else on failure. */
typedef ptrdiff_t (*gavial_read_fn)(void *source, void *buffer, size_t capacity);
typedef int (*gavial_write_fn)(void *sink, const void *data, size_t data_len);

/* A gavial_read_fn that reads at `offset` in a file, as pread does. */
typedef ptrdiff_t (*gavial_read_at_fn)(void *source, void *buffer, size_t capacity,
                                       uint64_t offset);

/* ==== Status codes ============================================================================ */

/* Success. */
#define GAVIAL_OK 0

/* A pointer is null. */
#define GAVIAL_ERROR_NULL 1

/* An input or a buffer has the wrong length. */
#define GAVIAL_ERROR_LENGTH 2

/* A name is unknown, a tag is empty, or a count or a choice is outside its limits. */
#define GAVIAL_ERROR_ARGUMENT 3

/* A key, a point or a ciphertext is malformed, or would protect nothing. */
#define GAVIAL_ERROR_INVALID 4

/* The signature is not valid, or a sealed file lacks that of an expected sender. */
#define GAVIAL_ERROR_SIGNATURE 5

/* The key or the passphrase is wrong, the header is damaged, or this is no sealed file. */
#define GAVIAL_ERROR_NO_MATCH 6

/* The sealed file or the channel was changed, cut short or extended. */
#define GAVIAL_ERROR_DAMAGED 7

/* A single-use value was used again, or a step of a protocol is out of turn. */
#define GAVIAL_ERROR_STATE 8

/* The caller's function for reading or writing failed, or a socket or a file did. */
#define GAVIAL_ERROR_IO 9

/* There is not enough memory for a passphrase's hash. */
#define GAVIAL_ERROR_MEMORY 10

/* The system's random generator failed. */
#define GAVIAL_ERROR_RANDOM 11

/* A fault in Gavial. Please report it. */
#define GAVIAL_ERROR_INTERNAL 12

/* A channel did not open: a hello was refused, or no valid reply came. */
#define GAVIAL_ERROR_CHANNEL 13

/* ==== Common lengths ========================================================================== */

/* The bytes of a seed. */
#define GAVIAL_SEED_LEN 32

/* The bytes of the secret that any exchange or KEM gives. */
#define GAVIAL_SHARED_SECRET_LEN 32

/* ==== Hidden key exchange ===================================================================== */

/* Public keys and ciphertexts that look like random bytes. A KEM authenticates nobody, and a
 * key that is sent twice can be linked.
 *
 * A suite is named as `gavial suites` lists it. Take "x25519-mlkem768", which is post-quantum,
 * or "x25519", which is small. The rest are for specialists. */

/* A secret key, ready to decapsulate. */
typedef struct gavial_kem_secret_key gavial_kem_secret_key;
void gavial_kem_secret_key_free(gavial_kem_secret_key *object);

/* A public key. It encapsulates faster from its second time on. */
typedef struct gavial_kem_public_key gavial_kem_public_key;
void gavial_kem_public_key_free(gavial_kem_public_key *object);

/* The lengths of a suite's public keys and ciphertexts. */
GAVIAL_MUST_CHECK gavial_status gavial_kem_lengths(
    size_t *public_key_len,
    size_t *ciphertext_len,
    const char *suite);

/* Makes a fresh key. */
GAVIAL_MUST_CHECK gavial_status gavial_kem_secret_key_generate(
    gavial_kem_secret_key **key,
    const char *suite);

/* The key of a secret, uniform seed, which fixes every byte of the public key too. */
GAVIAL_MUST_CHECK gavial_status gavial_kem_secret_key_from_seed(
    gavial_kem_secret_key **key,
    const char *suite,
    const uint8_t seed[32]);

/* Reads a secret key's text, or a key file with exactly one key. */
GAVIAL_MUST_CHECK gavial_status gavial_kem_secret_key_from_text(
    gavial_kem_secret_key **key,
    const void *text, size_t text_len);

/* Writes the text of a secret key, which must not be of a single-use suite. */
GAVIAL_MUST_CHECK gavial_status gavial_kem_secret_key_to_text(
    void *text, size_t capacity,
    size_t *text_len,
    const gavial_kem_secret_key *key);

/* The public key of a secret key. */
GAVIAL_MUST_CHECK gavial_status gavial_kem_public_key_of(
    gavial_kem_public_key **key,
    const gavial_kem_secret_key *secret_key);

/* Takes a public key from the wire. Every string of the suite's length is one. */
GAVIAL_MUST_CHECK gavial_status gavial_kem_public_key_from_bytes(
    gavial_kem_public_key **key,
    const char *suite,
    const void *bytes, size_t bytes_len);

/* Writes a public key for the wire: the form that looks random. */
GAVIAL_MUST_CHECK gavial_status gavial_kem_public_key_to_bytes(
    void *bytes, size_t bytes_len,
    const gavial_kem_public_key *key);

/* Reads a public key's text, or a key file with exactly one key. */
GAVIAL_MUST_CHECK gavial_status gavial_kem_public_key_from_text(
    gavial_kem_public_key **key,
    const void *text, size_t text_len);

/* Writes the text of a public key: the form that is meant to be recognised. */
GAVIAL_MUST_CHECK gavial_status gavial_kem_public_key_to_text(
    void *text, size_t capacity,
    size_t *text_len,
    const gavial_kem_public_key *key);

/* Writes the name of a key's suite, as text. */
GAVIAL_MUST_CHECK gavial_status gavial_kem_public_key_suite(
    void *text, size_t capacity,
    size_t *text_len,
    const gavial_kem_public_key *key);

/* Makes a fresh secret, and the ciphertext that carries it to the key's owner. */
GAVIAL_MUST_CHECK gavial_status gavial_kem_encapsulate(
    void *ciphertext, size_t ciphertext_len,
    uint8_t shared[32],
    const gavial_kem_public_key *key);

/* Encapsulates with the caller's randomness, which must be secret, uniform and used once. */
GAVIAL_MUST_CHECK gavial_status gavial_kem_encapsulate_with_seed(
    void *ciphertext, size_t ciphertext_len,
    uint8_t shared[32],
    const gavial_kem_public_key *key,
    const uint8_t seed[32]);

/* The secret that a ciphertext carries. A forgery is no error: it gives a secret that nobody
 * else knows. A key of a BIKE suite is single-use, and then gives GAVIAL_ERROR_STATE. */
GAVIAL_MUST_CHECK gavial_status gavial_kem_decapsulate(
    uint8_t shared[32],
    const gavial_kem_secret_key *key,
    const void *ciphertext, size_t ciphertext_len);

/* ==== Kemeleon ================================================================================ */

/* Hides the keys and ciphertexts of your own ML-KEM. `set` is 512, 768 or 1024.
 *
 * The integers are little-endian. A peer that takes them as big-endian gets no error, only
 * another key. To test one: the encoded key that starts with the bytes 01 0d, which is 3329,
 * and is otherwise zero, decodes to the key that starts with 00 10 and is otherwise zero.
 *
 * Many encodings stand for one value, so a transcript must hash the encoded bytes. */

/* The lengths of a key, plain or encoded, of a plain ciphertext and of an encoded one. */
GAVIAL_MUST_CHECK gavial_status gavial_kemeleon_lengths(
    size_t *key_len,
    size_t *ciphertext_len,
    size_t *encoded_ciphertext_len,
    size_t set);

/* Encodes an encapsulation key, differently each time. */
GAVIAL_MUST_CHECK gavial_status gavial_kemeleon_encode_key(
    void *encoded, size_t encoded_len,
    size_t set,
    const void *key, size_t key_len);

/* The same with the caller's randomness, which must be secret, uniform and used once. */
GAVIAL_MUST_CHECK gavial_status gavial_kemeleon_encode_key_with_seed(
    void *encoded, size_t encoded_len,
    size_t set,
    const void *key, size_t key_len,
    const uint8_t seed[32]);

/* The plain key that any bytes of the right length stand for. */
GAVIAL_MUST_CHECK gavial_status gavial_kemeleon_decode_key(
    void *key, size_t key_len,
    size_t set,
    const void *encoded, size_t encoded_len);

/* Encodes a ciphertext, differently each time. */
GAVIAL_MUST_CHECK gavial_status gavial_kemeleon_encode_ciphertext(
    void *encoded, size_t encoded_len,
    size_t set,
    const void *ciphertext, size_t ciphertext_len);

/* The same with the caller's randomness, which must be secret, uniform and used once. */
GAVIAL_MUST_CHECK gavial_status gavial_kemeleon_encode_ciphertext_with_seed(
    void *encoded, size_t encoded_len,
    size_t set,
    const void *ciphertext, size_t ciphertext_len,
    const uint8_t seed[32]);

/* The plain ciphertext that any bytes of the right length stand for. */
GAVIAL_MUST_CHECK gavial_status gavial_kemeleon_decode_ciphertext(
    void *ciphertext, size_t ciphertext_len,
    size_t set,
    const void *encoded, size_t encoded_len);

/* ==== Sealed files ============================================================================ */

/* Encrypted files that cannot be told from random bytes, in the format of `gavial seal`. Only
 * a signed one proves who sealed it, and its length shows roughly how much it holds. The text
 * of `gavial seal --armor` opens too. */

/* The most recipients that a file can have. */
#define GAVIAL_MAX_RECIPIENTS 1024

/* The default padding: a random length, under 9.1% longer. */
#define GAVIAL_PADDING_RANDOM 0

/* Padme: up to 12.5% longer, in a few lengths that mark the format. */
#define GAVIAL_PADDING_PADME 1

/* No padding, which shows the data's exact length. */
#define GAVIAL_PADDING_NONE 2

/* Seals any number of files, each with fresh randomness. */
typedef struct gavial_sealer gavial_sealer;
void gavial_sealer_free(gavial_sealer *object);

/* Opens any number of files. */
typedef struct gavial_opener gavial_opener;
void gavial_opener_free(gavial_opener *object);

/* A sealer for 1 to GAVIAL_MAX_RECIPIENTS keys of one suite. The keys may be freed afterwards. */
GAVIAL_MUST_CHECK gavial_status gavial_sealer_new(
    gavial_sealer **sealer,
    gavial_kem_public_key *const *recipients, size_t count);

/* A sealer for a passphrase in UTF-8, of which every character counts. Each file then costs
 * one Argon2id hash over 256 MiB. */
GAVIAL_MUST_CHECK gavial_status gavial_sealer_with_passphrase(
    gavial_sealer **sealer,
    const void *passphrase, size_t passphrase_len);

/* Chooses one of the GAVIAL_PADDING constants. */
GAVIAL_MUST_CHECK gavial_status gavial_sealer_set_padding(gavial_sealer *sealer, int padding);

/* Pads every file to exactly this length. Data that needs more gives GAVIAL_ERROR_LENGTH. */
GAVIAL_MUST_CHECK gavial_status gavial_sealer_set_padded_len(
    gavial_sealer *sealer,
    uint64_t sealed_len);

/* Limits the threads that work on a file, the caller's included. The default, 0, means
 * one a core. */
GAVIAL_MUST_CHECK gavial_status gavial_sealer_set_threads(gavial_sealer *sealer, size_t threads);

/* The capacity that gavial_seal needs for this much data. */
GAVIAL_MUST_CHECK gavial_status gavial_seal_capacity(
    size_t *capacity,
    const gavial_sealer *sealer,
    size_t data_len);

/* Seals data in memory. */
GAVIAL_MUST_CHECK gavial_status gavial_seal(
    void *sealed, size_t capacity,
    size_t *sealed_len,
    const gavial_sealer *sealer,
    const void *data, size_t data_len);

/* Seals a stream of any length, in constant memory. */
GAVIAL_MUST_CHECK gavial_status gavial_seal_stream(
    gavial_write_fn write, void *sink,
    const gavial_sealer *sealer,
    gavial_read_fn read, void *source);

/* An opener for files that were sealed to any of the keys, which may be of different suites.
 * The keys may be freed afterwards. */
GAVIAL_MUST_CHECK gavial_status gavial_opener_new(
    gavial_opener **opener,
    gavial_kem_secret_key *const *keys, size_t count);

/* An opener for files that were sealed with the passphrase. */
GAVIAL_MUST_CHECK gavial_status gavial_opener_with_passphrase(
    gavial_opener **opener,
    const void *passphrase, size_t passphrase_len);

/* As gavial_sealer_set_threads. */
GAVIAL_MUST_CHECK gavial_status gavial_opener_set_threads(gavial_opener *opener, size_t threads);

/* Opens a file in memory. A capacity of sealed_len is always enough. On failure, whatever had
 * been written to the buffer is zeroed. */
GAVIAL_MUST_CHECK gavial_status gavial_open(
    void *data, size_t capacity,
    size_t *data_len,
    const gavial_opener *opener,
    const void *sealed, size_t sealed_len);

/* Opens a stream of any length, in constant memory. Every byte that is written has been
 * verified, but the file is whole only if the call succeeds. */
GAVIAL_MUST_CHECK gavial_status gavial_open_stream(
    gavial_write_fn write, void *sink,
    const gavial_opener *opener,
    gavial_read_fn read, void *source);

/* ==== Parts of sealed files =================================================================== */

/* Opens up to `capacity` bytes from `offset` on, of a sealed file that has `sealed_len` bytes
 * and is not text. It gives fewer only at the end of the data, whose length is *total_len.
 *
 * A call verifies the header, the last chunk, the chunks of a bisection for the end of the
 * data, and those of the range. It sees no damage elsewhere. Under a passphrase, each call
 * costs one hash. On failure, whatever had been written to the buffer is zeroed. */
GAVIAL_MUST_CHECK gavial_status gavial_open_range(
    void *data, size_t capacity,
    size_t *data_len,
    uint64_t *total_len,
    const gavial_opener *opener,
    gavial_read_at_fn read_at, void *source,
    uint64_t sealed_len,
    uint64_t offset);

/* ==== Channels ================================================================================ */

/* A byte stream that looks random, to a server that answers only those whom it has invited.
 * It speaks with `gavial tunnel`.
 *
 * The functions of this section do no I/O, and report a failure at once. Their caller must keep
 * the rules of silence in docs/reference/channel-format.md: above all, close no sooner for a failure. */

/* A state: the handshake is not over. */
#define GAVIAL_CHANNEL_OPENING 0

/* A state: data can flow. If the transport ends now, the channel was cut. */
#define GAVIAL_CHANNEL_OPEN 1

/* A state: the peer has ended its data, and all of it has been read. */
#define GAVIAL_CHANNEL_ENDED 2

/* The bytes of a binding. */
#define GAVIAL_CHANNEL_BINDING_LEN 32

/* A server's key, users and replay store. */
typedef struct gavial_channel_server gavial_channel_server;
void gavial_channel_server_free(gavial_channel_server *object);

/* A client's invite and prefix. */
typedef struct gavial_channel_client gavial_channel_client;
void gavial_channel_client_free(gavial_channel_client *object);

/* One end of one connection. */
typedef struct gavial_channel gavial_channel;
void gavial_channel_free(gavial_channel *object);

/* Writes the secret invite of a user, such as "default", to the server with this key. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_invite(
    void *text, size_t capacity,
    size_t *text_len,
    const gavial_kem_secret_key *key,
    const char *user);

/* Tells this key from others, and is no secret. In hex, it names the key's replay store among
 * those of `gavial tunnel`. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_fingerprint(
    uint8_t fingerprint[8],
    const gavial_kem_secret_key *key);

/* A server whose one user is "default". Its replay store is in the folder, which is named in
 * UTF-8 and made if need be. prefix_len is that of its clients' prefix, and usually 0. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_server_new(
    gavial_channel_server **server,
    const gavial_kem_secret_key *key,
    const void *folder, size_t folder_len,
    size_t prefix_len);

/* Replaces the users by those of a text with one name a line. Open channels stay open. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_server_set_users(
    const gavial_channel_server *server,
    const void *text, size_t text_len);

/* The age at which the server must close a connection that has not opened. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_server_closing_age(
    size_t *milliseconds,
    const gavial_channel_server *server);

/* A client, from the text of an invite. Each hello starts with the prefix, which is usually empty. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_client_new(
    gavial_channel_client **client,
    const void *invite, size_t invite_len,
    const void *prefix, size_t prefix_len);

/* Starts a client's end. Its hello is then pending. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_connect(
    gavial_channel **channel,
    const gavial_channel_client *client,
    uint64_t unix_time);

/* Starts a server's end. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_accept(
    gavial_channel **channel,
    const gavial_channel_server *server,
    uint64_t unix_time);

/* Takes all the bytes that have arrived. Afterwards send what is pending and, if the channel is
 * open, read until there is no more. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_receive(
    gavial_channel *channel,
    const void *bytes, size_t bytes_len);

/* GAVIAL_CHANNEL_OPENING, GAVIAL_CHANNEL_OPEN or GAVIAL_CHANNEL_ENDED. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_state(size_t *state, gavial_channel *channel);

/* Gives data of an open channel, or none if it needs more bytes or has ended. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_read(
    void *data, size_t capacity,
    size_t *data_len,
    gavial_channel *channel);

/* Seals data for an open channel. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_write(
    gavial_channel *channel,
    const void *data, size_t data_len);

/* Ends this side's data. To the peer, a channel without that was cut. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_finish(gavial_channel *channel);

/* How many bytes must go on the wire. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_pending(size_t *len, const gavial_channel *channel);

/* Gives exactly so many bytes for the wire. An open channel pads if fewer are pending. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_emit(
    void *bytes, size_t bytes_len,
    gavial_channel *channel);

/* Writes the name of an open channel's user, as text. On a client it is empty. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_user(
    void *text, size_t capacity,
    size_t *text_len,
    gavial_channel *channel);

/* A value that both ends of an open channel share, for an application to sign or compare. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_binding(
    uint8_t binding[32],
    gavial_channel *channel);

/* ==== Channels over sockets =================================================================== */

/* Channels over a connected TCP socket in blocking mode. These keep the rules of silence
 * themselves. A stream uses a duplicate of the descriptor: close yours when the call that
 * makes it has returned. One thread may read while another writes. */

/* An open channel. Freeing it leaves the closing of its socket to a thread. */
typedef struct gavial_channel_stream gavial_channel_stream;
void gavial_channel_stream_free(gavial_channel_stream *object);

/* Opens a channel to a server. Without a reply, it fails after 20 seconds. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_stream_connect(
    gavial_channel_stream **stream,
    const gavial_channel_client *client,
    gavial_socket socket);

/* Waits for a user. For a stranger it fails only after up to 12 minutes, so give each
 * connection a thread. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_stream_accept(
    gavial_channel_stream **stream,
    const gavial_channel_server *server,
    gavial_socket socket);

/* Waits for data. It gives none only at the end that the peer has made on purpose. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_stream_read(
    void *data, size_t capacity,
    size_t *data_len,
    const gavial_channel_stream *stream);

/* Sends all of the data. After a failure, some of it may have been sent. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_stream_write(
    const gavial_channel_stream *stream,
    const void *data, size_t data_len);

/* Ends this side's data. To the peer, a stream without that was cut. Before the process ends,
 * read to the peer's end too: a socket that closes with bytes unread can lose data. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_stream_finish(const gavial_channel_stream *stream);

/* As gavial_channel_user. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_stream_user(
    void *text, size_t capacity,
    size_t *text_len,
    const gavial_channel_stream *stream);

/* As gavial_channel_binding. */
GAVIAL_MUST_CHECK gavial_status gavial_channel_stream_binding(
    uint8_t binding[32],
    const gavial_channel_stream *stream);

/* ==== X25519 ================================================================================== */

/* The function of RFC 7748. These keys are ordinary: an observer can recognise them. */

/* The bytes of a secret key, a public key or a representative. */
#define GAVIAL_X25519_KEY_LEN 32

/* Makes a fresh pair of keys. */
GAVIAL_MUST_CHECK gavial_status gavial_x25519_generate(
    uint8_t public_key[32],
    uint8_t secret_key[32]);

/* The public key of a secret key, which may be any 32 bytes. */
GAVIAL_MUST_CHECK gavial_status gavial_x25519_public_key(
    uint8_t public_key[32],
    const uint8_t secret_key[32]);

/* The secret shared with a peer, or GAVIAL_ERROR_INVALID if the peer's key has small order. It
 * is not uniform: pass it through a key-derivation function, together with both public keys. */
GAVIAL_MUST_CHECK gavial_status gavial_x25519_agree(
    uint8_t shared[32],
    const uint8_t secret_key[32],
    const uint8_t peer[32]);

/* ==== Elligator 2 ============================================================================= */

/* X25519 keys that look like random bytes, for an existing protocol. A representative is sent
 * in place of the public key. Anyone can decode it, so it looks random only while it is fresh. */

/* The secret half of a hidden key. */
typedef struct gavial_elligator2_key gavial_elligator2_key;
void gavial_elligator2_key_free(gavial_elligator2_key *object);

/* Makes a fresh key, and the representative to send. */
GAVIAL_MUST_CHECK gavial_status gavial_elligator2_key_generate(
    gavial_elligator2_key **key,
    uint8_t representative[32]);

/* The key of a secret, uniform seed: the same that Monocypher makes of it. */
GAVIAL_MUST_CHECK gavial_status gavial_elligator2_key_from_seed(
    gavial_elligator2_key **key,
    uint8_t representative[32],
    const uint8_t seed[32]);

/* The plain secret key, which works with any implementation of X25519. */
GAVIAL_MUST_CHECK gavial_status gavial_elligator2_key_secret(
    uint8_t secret_key[32],
    const gavial_elligator2_key *key);

/* As gavial_x25519_agree, with a peer's representative. This is faster than decoding first.
 * Derive keys from the bytes that were sent, not from the decoded keys. */
GAVIAL_MUST_CHECK gavial_status gavial_elligator2_agree(
    uint8_t shared[32],
    const gavial_elligator2_key *key,
    const uint8_t peer[32]);

/* The plain public key behind a representative, which may be any 32 bytes. */
GAVIAL_MUST_CHECK gavial_status gavial_elligator2_decode(
    uint8_t public_key[32],
    const uint8_t representative[32]);

/* Easy to misuse: the representative of a public key, or GAVIAL_ERROR_INVALID for the half of
 * all keys that have none. It looks random only if the key is fresh and comes from the next
 * function, and the tweak is a fresh, uniform byte. */
GAVIAL_MUST_CHECK gavial_status gavial_elligator2_hazmat_encode(
    uint8_t representative[32],
    const uint8_t public_key[32],
    int tweak);

/* Easy to misuse: the public key of a secret key, with the component of small order that its
 * low three bits choose. Sent as it is, it gives those bits away. */
GAVIAL_MUST_CHECK gavial_status gavial_elligator2_hazmat_public_key(
    uint8_t public_key[32],
    const uint8_t secret_key[32]);

/* ==== Ed25519 ================================================================================= */

/* The signatures of RFC 8032. Libraries differ on which of the signatures that no honest
 * signer makes are valid, so parties that must reach one verdict need one policy. */

/* The bytes of a public key. */
#define GAVIAL_ED25519_PUBLIC_KEY_LEN 32

/* The bytes of a signature. */
#define GAVIAL_ED25519_SIGNATURE_LEN 64

/* The policy to take: the cofactored equation, canonical encodings, no key of small order. */
#define GAVIAL_ED25519_STRICT 0

/* The policy of ZIP 215. */
#define GAVIAL_ED25519_ZIP215 1

/* The policy of libsodium 1.0.18. */
#define GAVIAL_ED25519_COFACTORLESS 2

/* A secret key, with the public key that it derives itself. */
typedef struct gavial_ed25519_key gavial_ed25519_key;
void gavial_ed25519_key_free(gavial_ed25519_key *object);

/* Makes a fresh key. */
GAVIAL_MUST_CHECK gavial_status gavial_ed25519_key_generate(gavial_ed25519_key **key);

/* The key of a seed, which RFC 8032 calls the private key. */
GAVIAL_MUST_CHECK gavial_status gavial_ed25519_key_from_seed(
    gavial_ed25519_key **key,
    const uint8_t seed[32]);

/* The seed, which is all that needs storing. */
GAVIAL_MUST_CHECK gavial_status gavial_ed25519_key_seed(
    uint8_t seed[32],
    const gavial_ed25519_key *key);

/* The public key. */
GAVIAL_MUST_CHECK gavial_status gavial_ed25519_public_key(
    uint8_t public_key[32],
    const gavial_ed25519_key *key);

/* Signs a message. */
GAVIAL_MUST_CHECK gavial_status gavial_ed25519_sign(
    uint8_t signature[64],
    const gavial_ed25519_key *key,
    const void *message, size_t message_len);

/* Gives GAVIAL_OK, which is zero, only if the signature is valid under the policy. */
GAVIAL_MUST_CHECK gavial_status gavial_ed25519_verify(
    const uint8_t signature[64],
    const uint8_t public_key[32],
    const void *message, size_t message_len,
    int policy);

/* ==== Signed files ============================================================================ */

/* Sealed files that prove who sealed them, as from `gavial seal --sign`. Only the recipients
 * learn who signed, but they can prove it to others. Every opener verifies signatures; one
 * means something only if it is that of a signer whom you expect. */

/* The bytes of a signer, which is an Ed25519 public key. */
#define GAVIAL_SIGNER_LEN 32

/* The signer by which others know the signatures of a secret key. */
GAVIAL_MUST_CHECK gavial_status gavial_signer_of(
    uint8_t signer[32],
    const gavial_kem_secret_key *key);

/* Reads a text with exactly one gavial-signer or ssh-ed25519 line. */
GAVIAL_MUST_CHECK gavial_status gavial_signer_from_text(
    uint8_t signer[32],
    const void *text, size_t text_len);

/* Writes the text of a signer. */
GAVIAL_MUST_CHECK gavial_status gavial_signer_to_text(
    void *text, size_t capacity,
    size_t *text_len,
    const uint8_t signer[32]);

/* Signs every file with this key, which may be freed afterwards. */
GAVIAL_MUST_CHECK gavial_status gavial_sealer_set_signer(
    gavial_sealer *sealer,
    const gavial_kem_secret_key *key);

/* The same with an Ed25519 key, such as that of an SSH key's seed. */
GAVIAL_MUST_CHECK gavial_status gavial_sealer_set_ed25519_signer(
    gavial_sealer *sealer,
    const gavial_ed25519_key *key);

/* Refuses a file that none of these signers, which lie end to end, has signed. That gives
 * GAVIAL_ERROR_SIGNATURE before any data is written. */
GAVIAL_MUST_CHECK gavial_status gavial_opener_set_senders(
    gavial_opener *opener,
    const void *signers, size_t signers_len);

/* gavial_open for a file that must be signed. It also tells by whom. */
GAVIAL_MUST_CHECK gavial_status gavial_open_signed(
    void *data, size_t capacity,
    size_t *data_len,
    uint8_t signer[32],
    const gavial_opener *opener,
    const void *sealed, size_t sealed_len);

/* Likewise, gavial_open_stream. */
GAVIAL_MUST_CHECK gavial_status gavial_open_signed_stream(
    gavial_write_fn write, void *sink,
    uint8_t signer[32],
    const gavial_opener *opener,
    gavial_read_fn read, void *source);

/* ==== Hashing to curves ======================================================================= */

/* RFC 9380, in a time that does not depend on a message's content. The suite is
 * "ristretto255", "edwards25519", "curve25519" or "gls254" for the uniform suite of that
 * curve, or a full identifier such as "edwards25519_XMD:SHA-512_ELL2_NU_". The tag must not be
 * empty, and should name your protocol and its version. Points are compressed; for curve25519,
 * u alone is given. */

/* The bytes of a point. */
#define GAVIAL_POINT_LEN 32

/* The point of a message. */
GAVIAL_MUST_CHECK gavial_status gavial_hash_to_curve(
    uint8_t point[32],
    const char *suite,
    const void *tag, size_t tag_len,
    const void *message, size_t message_len);

/* The points of any number of messages, end to end. This is several times faster. */
GAVIAL_MUST_CHECK gavial_status gavial_hash_to_curve_batch(
    void *points, size_t points_len,
    const char *suite,
    const void *tag, size_t tag_len,
    const gavial_bytes *messages, size_t count);

/* ==== Group arithmetic ======================================================================== */

/* Arithmetic in a group of prime order, in constant time. The group is "ristretto255", which
 * is the one to take, or the subgroup of prime order of "edwards25519", or "gls254".
 *
 * A point is its canonical encoding, as `gavial_hash_to_curve` gives it, and a scalar is a
 * little-endian integer below the order. Any other bytes are GAVIAL_ERROR_INVALID. */

/* The bytes of a scalar. */
#define GAVIAL_SCALAR_LEN 32

/* A fresh, uniform scalar other than zero. */
GAVIAL_MUST_CHECK gavial_status gavial_scalar_generate(uint8_t scalar[32], const char *group);

/* A little-endian integer modulo the order: uniform if the bytes are. */
GAVIAL_MUST_CHECK gavial_status gavial_scalar_reduce(
    uint8_t scalar[32],
    const char *group,
    const uint8_t wide[64]);

/* The scalar of a message: 64 bytes of expand_message_xmd with SHA-512, reduced as above. That
 * is HashToScalar of RFC 9497. The tag must not be empty, nor one that hashes to points. */
GAVIAL_MUST_CHECK gavial_status gavial_scalar_hash(
    uint8_t scalar[32],
    const char *group,
    const void *tag, size_t tag_len,
    const void *message, size_t message_len);

/* a + b. */
GAVIAL_MUST_CHECK gavial_status gavial_scalar_add(
    uint8_t sum[32],
    const char *group,
    const uint8_t a[32],
    const uint8_t b[32]);

/* a - b. */
GAVIAL_MUST_CHECK gavial_status gavial_scalar_sub(
    uint8_t difference[32],
    const char *group,
    const uint8_t a[32],
    const uint8_t b[32]);

/* a times b. */
GAVIAL_MUST_CHECK gavial_status gavial_scalar_mul(
    uint8_t product[32],
    const char *group,
    const uint8_t a[32],
    const uint8_t b[32]);

/* The inverse, or zero for zero. */
GAVIAL_MUST_CHECK gavial_status gavial_scalar_invert(
    uint8_t inverse[32],
    const char *group,
    const uint8_t scalar[32]);

/* Succeeds if the bytes are a point of the group other than the identity. */
GAVIAL_MUST_CHECK gavial_status gavial_point_check(const char *group, const uint8_t point[32]);

/* a + b. Either may be the identity, and so may the result. */
GAVIAL_MUST_CHECK gavial_status gavial_point_add(
    uint8_t sum[32],
    const char *group,
    const uint8_t a[32],
    const uint8_t b[32]);

/* a - b. Either may be the identity, and so may the result. */
GAVIAL_MUST_CHECK gavial_status gavial_point_sub(
    uint8_t difference[32],
    const char *group,
    const uint8_t a[32],
    const uint8_t b[32]);

/* The generator times a scalar. */
GAVIAL_MUST_CHECK gavial_status gavial_point_mul_base(
    uint8_t product[32],
    const char *group,
    const uint8_t scalar[32]);

/* A point times a scalar. The identity is refused, as a protocol needs of a peer's point. */
GAVIAL_MUST_CHECK gavial_status gavial_point_mul(
    uint8_t product[32],
    const char *group,
    const uint8_t point[32],
    const uint8_t scalar[32]);

/* The same for any number of points, end to end, which is several times faster. There is
 * either one scalar for all of them, or one for each. */
GAVIAL_MUST_CHECK gavial_status gavial_point_mul_batch(
    void *products, size_t products_len,
    const char *group,
    const void *points, size_t points_len,
    const void *scalars, size_t scalars_len);

/* The element of ristretto255 that RFC 9496 derives from 64 uniform bytes. */
GAVIAL_MUST_CHECK gavial_status gavial_ristretto255_from_uniform_bytes(
    uint8_t point[32],
    const uint8_t uniform[64]);

/* ==== Oblivious pseudorandom functions ======================================================== */

/* RFC 9497 with ristretto255-SHA512. A client gets the value of a keyed function at its
 * inputs, and the server, which has the key, learns neither the inputs nor the values.
 *
 * The mode is "oprf", or "voprf" in which the server proves that it has used its key, or
 * "poprf" in which the values depend also on a public info. A key should serve only one mode. */

/* The bytes of a secret key or a public key. */
#define GAVIAL_OPRF_KEY_LEN 32

/* The bytes of a request or a response, for each input. */
#define GAVIAL_OPRF_ELEMENT_LEN 32

/* What "voprf" and "poprf" add to a response that is not empty. */
#define GAVIAL_OPRF_PROOF_LEN 64

/* The bytes of an output. */
#define GAVIAL_OPRF_OUTPUT_LEN 64

/* The most bytes of an input, an info or a label. */
#define GAVIAL_OPRF_MAX_INPUT_LEN 65534

/* The most inputs that one proof covers. */
#define GAVIAL_OPRF_MAX_VERIFIABLE_BATCH 65536

/* A secret key in one mode. */
typedef struct gavial_oprf_server gavial_oprf_server;
void gavial_oprf_server_free(gavial_oprf_server *object);

/* What a client knows of a server. */
typedef struct gavial_oprf_client gavial_oprf_client;
void gavial_oprf_client_free(gavial_oprf_client *object);

/* Blinded inputs, which wait for the response. */
typedef struct gavial_oprf_blinded gavial_oprf_blinded;
void gavial_oprf_blinded_free(gavial_oprf_blinded *object);

/* Makes a fresh key. */
GAVIAL_MUST_CHECK gavial_status gavial_oprf_server_generate(
    gavial_oprf_server **server,
    const char *mode);

/* The key of a secret, uniform seed and a public label: the RFC's DeriveKeyPair. */
GAVIAL_MUST_CHECK gavial_status gavial_oprf_server_derive(
    gavial_oprf_server **server,
    const char *mode,
    const uint8_t seed[32],
    const void *label, size_t label_len);

/* Loads a key. */
GAVIAL_MUST_CHECK gavial_status gavial_oprf_server_from_bytes(
    gavial_oprf_server **server,
    const char *mode,
    const uint8_t secret_key[32]);

/* The same key under an info, for "poprf". Without this call the info is empty. */
GAVIAL_MUST_CHECK gavial_status gavial_oprf_server_with_info(
    gavial_oprf_server **tweaked,
    const gavial_oprf_server *server,
    const void *info, size_t info_len);

/* The secret key's bytes, for storing. */
GAVIAL_MUST_CHECK gavial_status gavial_oprf_server_secret_key(
    uint8_t secret_key[32],
    const gavial_oprf_server *server);

/* What all the clients of "voprf" or "poprf" must know beforehand. */
GAVIAL_MUST_CHECK gavial_status gavial_oprf_server_public_key(
    uint8_t public_key[32],
    const gavial_oprf_server *server);

/* A client. In the mode "oprf" there is no public key: pass NULL and 0. */
GAVIAL_MUST_CHECK gavial_status gavial_oprf_client_new(
    gavial_oprf_client **client,
    const char *mode,
    const void *public_key, size_t public_key_len);

/* The same client under an info, for "poprf". Without this call the info is empty. */
GAVIAL_MUST_CHECK gavial_status gavial_oprf_client_with_info(
    gavial_oprf_client **tweaked,
    const gavial_oprf_client *client,
    const void *info, size_t info_len);

/* Blinds any number of inputs, and writes the request to send. Many at once are faster. */
GAVIAL_MUST_CHECK gavial_status gavial_oprf_blind(
    gavial_oprf_blinded **blinded,
    void *request, size_t request_len,
    const gavial_oprf_client *client,
    const gavial_bytes *inputs, size_t count);

/* Writes the response to a request. It is as long as the request, and the proof if there is one. */
GAVIAL_MUST_CHECK gavial_status gavial_oprf_blind_evaluate(
    void *response, size_t response_len,
    const gavial_oprf_server *server,
    const void *request, size_t request_len);

/* The output for each input, end to end. A proof that fails is GAVIAL_ERROR_SIGNATURE. */
GAVIAL_MUST_CHECK gavial_status gavial_oprf_finalize(
    void *outputs, size_t outputs_len,
    const gavial_oprf_blinded *blinded,
    const void *response, size_t response_len);

/* The outputs for inputs that the server itself knows, end to end. */
GAVIAL_MUST_CHECK gavial_status gavial_oprf_evaluate(
    void *outputs, size_t outputs_len,
    const gavial_oprf_server *server,
    const gavial_bytes *inputs, size_t count);

/* ==== CPace =================================================================================== */

/* Two parties who share a password agree on a strong key, by draft-irtf-cfrg-cpace-21 with its
 * key confirmation. Each starts and sends a message, receives the other's and sends a tag, and
 * confirms the other's tag. A message or a tag that is refused ends the run.
 *
 * A peer can test one guess in each run. Limit the runs, and count each that is not confirmed. */

/* The most bytes by which a message is longer than its associated data. Up to 127 bytes of
 * that, it is longer by 34. */
#define GAVIAL_CPACE_MAX_OVERHEAD 43

/* The bytes of a tag. */
#define GAVIAL_CPACE_TAG_LEN 64

/* The bytes of the key, and of the session's identifier. */
#define GAVIAL_CPACE_KEY_LEN 64

/* One party of one run. */
typedef struct gavial_cpace gavial_cpace;
void gavial_cpace_free(gavial_cpace *object);

/* Starts a run, and writes the message to send. The suite is "ristretto255" or "x25519". The
 * role is "initiator", "responder" or, on both sides, "symmetric".
 *
 * The last three strings may be empty. The channel's identifier is the same on both sides, and
 * should name the application, the initiator and the responder. The session's is the same too,
 * and different for each run. Associated data is sent in the clear, and that of symmetric
 * parties must differ. */
GAVIAL_MUST_CHECK gavial_status gavial_cpace_start(
    gavial_cpace **party,
    void *message, size_t capacity,
    size_t *message_len,
    const char *suite,
    const char *role,
    const void *password, size_t password_len,
    const void *channel_id, size_t channel_id_len,
    const void *session_id, size_t session_id_len,
    const void *associated_data, size_t associated_data_len);

/* The associated data in the peer's message. Anyone can have written it, until the run is
 * confirmed. It is shorter than the message. */
GAVIAL_MUST_CHECK gavial_status gavial_cpace_associated_data(
    void *data, size_t capacity,
    size_t *data_len,
    const void *message, size_t message_len);

/* Takes the peer's message, and writes the tag to send. A wrong password does not show yet. */
GAVIAL_MUST_CHECK gavial_status gavial_cpace_receive(
    uint8_t tag[64],
    gavial_cpace *party,
    const void *message, size_t message_len);

/* Checks the peer's tag. A wrong password is GAVIAL_ERROR_NO_MATCH. Otherwise this writes the
 * key, from which to derive those that you need, and a public identifier of the session. */
GAVIAL_MUST_CHECK gavial_status gavial_cpace_confirm(
    uint8_t key[64],
    uint8_t id[64],
    gavial_cpace *party,
    const uint8_t tag[64]);

/* The same without a tag, for a protocol that confirms the key in a way of its own. Nothing
 * shows that the peer has the password. If it does not, the keys differ. */
GAVIAL_MUST_CHECK gavial_status gavial_cpace_hazmat_skip_confirmation(
    uint8_t key[64],
    uint8_t id[64],
    gavial_cpace *party);

/* ==== Oblivious transfer ====================================================================== */

/* In each transfer of a batch the sender gets several random keys, one for each branch. The
 * receiver gets the one that it chose, and the sender does not learn which.
 *
 * Take the endemic OT, of two branches, also as the base of an OT extension. The Simplest OT
 * has 2 to 65,536 branches, but no proof that it composes.
 *
 * The messages do not look random, and need an authenticated channel. The context is the same
 * on both sides and serves one batch: it names the run, both parties and which of them sends.
 * An object serves one batch too. If a `finish` refuses the peer's message, the batch is over. */

/* The bytes of the sender's offer. */
#define GAVIAL_OT_OFFER_LEN 32

/* The bytes of an endemic request, for each transfer. */
#define GAVIAL_OT_ENDEMIC_REQUEST_LEN 64

/* The bytes of a request of the Simplest OT, for each transfer. */
#define GAVIAL_OT_SIMPLEST_REQUEST_LEN 32

/* The bytes of one key. */
#define GAVIAL_OT_KEY_LEN 32

/* The bytes that encryption adds to each message. */
#define GAVIAL_OT_OVERHEAD 32

/* The most transfers in a batch. */
#define GAVIAL_OT_MAX_TRANSFERS 1048576

/* The most keys in a batch: transfers times branches. */
#define GAVIAL_OT_MAX_KEYS 4194304

/* The sender of one batch. */
typedef struct gavial_ot_sender gavial_ot_sender;
void gavial_ot_sender_free(gavial_ot_sender *object);

/* The receiver of one batch. */
typedef struct gavial_ot_receiver gavial_ot_receiver;
void gavial_ot_receiver_free(gavial_ot_receiver *object);

/* Starts an endemic batch, and writes the offer to send. */
GAVIAL_MUST_CHECK gavial_status gavial_ot_endemic_sender_start(
    gavial_ot_sender **sender,
    uint8_t offer[32],
    const void *context, size_t context_len,
    size_t transfers);

/* Starts an endemic batch, and writes the request to send, which need not wait for the offer.
 * There is a byte for each transfer, whose lowest bit is its secret choice. */
GAVIAL_MUST_CHECK gavial_status gavial_ot_endemic_receiver_start(
    gavial_ot_receiver **receiver,
    void *request, size_t request_len,
    const void *context, size_t context_len,
    const void *choices, size_t transfers);

/* Takes the endemic sender's offer. The receiver then has its keys. */
GAVIAL_MUST_CHECK gavial_status gavial_ot_endemic_receiver_finish(
    gavial_ot_receiver *receiver,
    const void *offer, size_t offer_len);

/* Starts a batch of the Simplest OT, and writes the offer to send. */
GAVIAL_MUST_CHECK gavial_status gavial_ot_simplest_sender_start(
    gavial_ot_sender **sender,
    uint8_t offer[32],
    const void *context, size_t context_len,
    size_t transfers,
    size_t branches);

/* Answers an offer of the Simplest OT, and writes the request to send. The receiver then has
 * its keys. Each secret choice is below the number of branches. */
GAVIAL_MUST_CHECK gavial_status gavial_ot_simplest_receiver_respond(
    gavial_ot_receiver **receiver,
    void *request, size_t request_len,
    const void *context, size_t context_len,
    const size_t *choices, size_t transfers,
    size_t branches,
    const void *offer, size_t offer_len);

/* Takes the receiver's request, in either protocol. The sender then has its keys. */
GAVIAL_MUST_CHECK gavial_status gavial_ot_sender_finish(
    gavial_ot_sender *sender,
    const void *request, size_t request_len);

/* Hands over all the keys of transfer 0, then those of transfer 1, and so on. That spends the
 * sender. */
GAVIAL_MUST_CHECK gavial_status gavial_ot_sender_take_keys(
    void *keys, size_t keys_len,
    gavial_ot_sender *sender);

/* Hands over the chosen key of each transfer. That spends the receiver. */
GAVIAL_MUST_CHECK gavial_status gavial_ot_receiver_take_keys(
    void *keys, size_t keys_len,
    gavial_ot_receiver *receiver);

/* Spends the sender's keys on messages of one length, which lie end to end in the keys' order.
 * Each ciphertext is GAVIAL_OT_OVERHEAD bytes longer than its message. */
GAVIAL_MUST_CHECK gavial_status gavial_ot_sender_encrypt(
    void *ciphertexts, size_t ciphertexts_len,
    gavial_ot_sender *sender,
    const void *messages, size_t messages_len);

/* Spends the receiver's keys on the chosen message of each transfer, end to end. One that
 * fails to decrypt comes out as zeros. Do not act on that: a sender can spoil a branch on
 * purpose, and would learn the choice from what you do. */
GAVIAL_MUST_CHECK gavial_status gavial_ot_receiver_decrypt(
    void *messages, size_t messages_len,
    gavial_ot_receiver *receiver,
    const void *ciphertexts, size_t ciphertexts_len);

/* ==== Classic McEliece ======================================================================== */

/* Round 4, with the standard bytes, which do not look random. It is under attack since 2026:
 * use it for compatibility or beside another exchange, never as the only protection. A set is
 * named "mceliece348864" to "mceliece8192128f". A public key is too large for the stack. */

/* A public key. */
typedef struct gavial_mceliece_public_key gavial_mceliece_public_key;
void gavial_mceliece_public_key_free(gavial_mceliece_public_key *object);

/* A secret key, ready to decapsulate. */
typedef struct gavial_mceliece_secret_key gavial_mceliece_secret_key;
void gavial_mceliece_secret_key_free(gavial_mceliece_secret_key *object);

/* The lengths of a set's keys and ciphertexts. */
GAVIAL_MUST_CHECK gavial_status gavial_mceliece_lengths(
    size_t *public_key_len,
    size_t *secret_key_len,
    size_t *ciphertext_len,
    const char *set);

/* Makes a fresh pair of keys. */
GAVIAL_MUST_CHECK gavial_status gavial_mceliece_generate(
    void *public_key, size_t public_key_len,
    void *secret_key, size_t secret_key_len,
    const char *set);

/* The pair that the standard derives from a secret, uniform seed. */
GAVIAL_MUST_CHECK gavial_status gavial_mceliece_from_seed(
    void *public_key, size_t public_key_len,
    void *secret_key, size_t secret_key_len,
    const char *set,
    const uint8_t seed[32]);

/* Reads a public key. */
GAVIAL_MUST_CHECK gavial_status gavial_mceliece_public_key_from_bytes(
    gavial_mceliece_public_key **key,
    const char *set,
    const void *bytes, size_t bytes_len);

/* Reads a secret key. Only its length is checked: a damaged key gives wrong secrets. */
GAVIAL_MUST_CHECK gavial_status gavial_mceliece_secret_key_from_bytes(
    gavial_mceliece_secret_key **key,
    const char *set,
    const void *bytes, size_t bytes_len);

/* Makes a fresh secret, and the ciphertext that carries it to the key's owner. */
GAVIAL_MUST_CHECK gavial_status gavial_mceliece_encapsulate(
    void *ciphertext, size_t ciphertext_len,
    uint8_t shared[32],
    const gavial_mceliece_public_key *key);

/* The secret that a ciphertext carries. A set padding bit is an error. Any other forgery gives
 * a secret that nobody else knows. */
GAVIAL_MUST_CHECK gavial_status gavial_mceliece_decapsulate(
    uint8_t shared[32],
    const gavial_mceliece_secret_key *key,
    const void *ciphertext, size_t ciphertext_len);

/* ==== BIKE ==================================================================================== */

/* Version 5.1, with the bytes of liboqs, which do not look random. A set is named "bike-l1",
 * "bike-l3" or "bike-l5". A pair of keys is single-use: whoever sees which ciphertexts fail
 * under one key can recover it. */

/* The bytes of the seed of a pair of keys. */
#define GAVIAL_BIKE_SEED_LEN 64

/* The lengths of a set's keys and ciphertexts. */
GAVIAL_MUST_CHECK gavial_status gavial_bike_lengths(
    size_t *public_key_len,
    size_t *secret_key_len,
    size_t *ciphertext_len,
    const char *set);

/* Makes a fresh pair of keys, for one exchange. */
GAVIAL_MUST_CHECK gavial_status gavial_bike_generate(
    void *public_key, size_t public_key_len,
    void *secret_key, size_t secret_key_len,
    const char *set);

/* The pair that the standard derives from a secret, uniform seed. */
GAVIAL_MUST_CHECK gavial_status gavial_bike_from_seed(
    void *public_key, size_t public_key_len,
    void *secret_key, size_t secret_key_len,
    const char *set,
    const uint8_t seed[64]);

/* Makes a fresh secret, and the ciphertext that carries it to the key's owner. */
GAVIAL_MUST_CHECK gavial_status gavial_bike_encapsulate(
    void *ciphertext, size_t ciphertext_len,
    uint8_t shared[32],
    const char *set,
    const void *public_key, size_t public_key_len);

/* The secret that a ciphertext carries. A forgery gives a secret that nobody else knows.
 * Success wipes the secret key, so that a second use fails. Keep no copy of it. */
GAVIAL_MUST_CHECK gavial_status gavial_bike_decapsulate(
    uint8_t shared[32],
    const char *set,
    void *secret_key, size_t secret_key_len,
    const void *ciphertext, size_t ciphertext_len);

/* ==== Lengths of each suite and set =========================================================== */

#define GAVIAL_KEM_X25519_MLKEM768_PUBLIC_KEY_LEN 1216
#define GAVIAL_KEM_X25519_MLKEM768_CIPHERTEXT_LEN 1568

#define GAVIAL_KEM_X25519_PUBLIC_KEY_LEN 32
#define GAVIAL_KEM_X25519_CIPHERTEXT_LEN 32

#define GAVIAL_KEM_GLS254_MLKEM768_PUBLIC_KEY_LEN 1248
#define GAVIAL_KEM_GLS254_MLKEM768_CIPHERTEXT_LEN 1600

#define GAVIAL_KEM_GLS254_PUBLIC_KEY_LEN 64
#define GAVIAL_KEM_GLS254_CIPHERTEXT_LEN 64

#define GAVIAL_KEM_CURVE1174_PUBLIC_KEY_LEN 32
#define GAVIAL_KEM_CURVE1174_CIPHERTEXT_LEN 32

#define GAVIAL_KEM_X25519_MCELIECE460896_PUBLIC_KEY_LEN 524192
#define GAVIAL_KEM_X25519_MCELIECE460896_CIPHERTEXT_LEN 188

#define GAVIAL_KEM_X25519_MCELIECE6688128_PUBLIC_KEY_LEN 1045024
#define GAVIAL_KEM_X25519_MCELIECE6688128_CIPHERTEXT_LEN 240

#define GAVIAL_KEM_X25519_BIKE_L1_PUBLIC_KEY_LEN 1573
#define GAVIAL_KEM_X25519_BIKE_L1_CIPHERTEXT_LEN 1605

#define GAVIAL_KEM_X25519_BIKE_L3_PUBLIC_KEY_LEN 3115
#define GAVIAL_KEM_X25519_BIKE_L3_CIPHERTEXT_LEN 3147

#define GAVIAL_MCELIECE348864_PUBLIC_KEY_LEN 261120
#define GAVIAL_MCELIECE348864_SECRET_KEY_LEN 6492
#define GAVIAL_MCELIECE348864_CIPHERTEXT_LEN 96

#define GAVIAL_MCELIECE348864F_PUBLIC_KEY_LEN 261120
#define GAVIAL_MCELIECE348864F_SECRET_KEY_LEN 6492
#define GAVIAL_MCELIECE348864F_CIPHERTEXT_LEN 96

#define GAVIAL_MCELIECE460896_PUBLIC_KEY_LEN 524160
#define GAVIAL_MCELIECE460896_SECRET_KEY_LEN 13608
#define GAVIAL_MCELIECE460896_CIPHERTEXT_LEN 156

#define GAVIAL_MCELIECE460896F_PUBLIC_KEY_LEN 524160
#define GAVIAL_MCELIECE460896F_SECRET_KEY_LEN 13608
#define GAVIAL_MCELIECE460896F_CIPHERTEXT_LEN 156

#define GAVIAL_MCELIECE6688128_PUBLIC_KEY_LEN 1044992
#define GAVIAL_MCELIECE6688128_SECRET_KEY_LEN 13932
#define GAVIAL_MCELIECE6688128_CIPHERTEXT_LEN 208

#define GAVIAL_MCELIECE6688128F_PUBLIC_KEY_LEN 1044992
#define GAVIAL_MCELIECE6688128F_SECRET_KEY_LEN 13932
#define GAVIAL_MCELIECE6688128F_CIPHERTEXT_LEN 208

#define GAVIAL_MCELIECE6960119_PUBLIC_KEY_LEN 1047319
#define GAVIAL_MCELIECE6960119_SECRET_KEY_LEN 13948
#define GAVIAL_MCELIECE6960119_CIPHERTEXT_LEN 194

#define GAVIAL_MCELIECE6960119F_PUBLIC_KEY_LEN 1047319
#define GAVIAL_MCELIECE6960119F_SECRET_KEY_LEN 13948
#define GAVIAL_MCELIECE6960119F_CIPHERTEXT_LEN 194

#define GAVIAL_MCELIECE8192128_PUBLIC_KEY_LEN 1357824
#define GAVIAL_MCELIECE8192128_SECRET_KEY_LEN 14120
#define GAVIAL_MCELIECE8192128_CIPHERTEXT_LEN 208

#define GAVIAL_MCELIECE8192128F_PUBLIC_KEY_LEN 1357824
#define GAVIAL_MCELIECE8192128F_SECRET_KEY_LEN 14120
#define GAVIAL_MCELIECE8192128F_CIPHERTEXT_LEN 208

#define GAVIAL_BIKE_L1_PUBLIC_KEY_LEN 1541
#define GAVIAL_BIKE_L1_SECRET_KEY_LEN 5223
#define GAVIAL_BIKE_L1_CIPHERTEXT_LEN 1573

#define GAVIAL_BIKE_L3_PUBLIC_KEY_LEN 3083
#define GAVIAL_BIKE_L3_SECRET_KEY_LEN 10105
#define GAVIAL_BIKE_L3_CIPHERTEXT_LEN 3115

#define GAVIAL_BIKE_L5_PUBLIC_KEY_LEN 5122
#define GAVIAL_BIKE_L5_SECRET_KEY_LEN 16494
#define GAVIAL_BIKE_L5_CIPHERTEXT_LEN 5154

#ifdef __cplusplus
}
#endif

#endif
