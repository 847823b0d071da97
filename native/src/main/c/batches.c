/*
 * Batch lookups and adds for the default Bloom layout, which docs/format.md specifies.
 *
 * A large filter's cost is its cache misses. So each loop here works out where a key's block is,
 * prefetches it, and comes back to it AHEAD keys later. Java has checked every bound.
 */
#include <jni.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

/* As in NativeKernel. */
enum { MOST_KEYS = 4096 };
enum { FETCH, TEST, SET };

/* A power of two. */
enum { AHEAD = 32 };

typedef struct {
  uint64_t *words;
  uint64_t segments;
  uint64_t segment_blocks;
  int rounds;
  const uint64_t *values;
  int count;
  /* Whether the values are longs, to be hashed with this offset, and not hashes already. */
  bool are_longs;
  uint64_t offset;
} batch;

/* Tests or sets a probe's bits in a block. Both return whether it had them all. */
typedef bool visitor(uint64_t *block, uint32_t probe);

#define SALT_0 0x826C6ABFu
#define SALT_1 0x075C8519u
#define SALT_2 0x3462D849u
#define SALT_3 0x37BE58E9u

INLINE uint64_t hash_of(batch b, int key) {
  uint64_t x = b.values[key];
  if (!b.are_longs) return x;
  x += b.offset;
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9u;
  x = (x ^ x >> 27) * 0x94D049BB133111EBu;
  return x ^ x >> 31;
}

INLINE uint64_t next(uint64_t x) {
  x = x * 0xD1342543DE82EF95u + 0x9E3779B97F4A7C15u;
  return x ^ x >> 32;
}

INLINE uint64_t reduce(uint64_t x, uint64_t range) {
  return (uint64_t)((unsigned __int128)(x & ~(uint64_t)1) * range >> 64);
}

INLINE uint64_t *first_block(batch b, uint64_t hash) {
  return b.words + 4 * reduce(hash, b.segments * b.segment_blocks);
}

INLINE uint64_t *any_block(batch b, uint64_t hash, uint64_t probe) {
  uint64_t within = reduce((probe & ~(uint64_t)1) * b.segments, b.segment_blocks);
  return b.words + 4 * (reduce(hash, b.segments) * b.segment_blocks + within);
}

/* Only some collectors align a large array, and in the others a block may span two cache lines. */
INLINE void prefetch(batch b, const uint64_t *block) {
  __builtin_prefetch(block);
  if ((uintptr_t)b.words % 32 != 0) __builtin_prefetch(block + 3);
}

/* Where a group of keys have their first blocks, in words, and their probes. */
typedef struct {
  uint64_t offsets[AHEAD];
  uint64_t probes[AHEAD];
} group;

/* Compilers turn this into vector code, since an array has under 2^32 blocks. */
INLINE void locate(batch b, int from, int count, group *restrict into) {
  uint32_t blocks = (uint32_t)(b.segments * b.segment_blocks);
  for (int i = 0; i < count; i++) {
    uint64_t hash = hash_of(b, from + i);
    uint64_t low = (uint64_t)((uint32_t)hash & ~1u) * blocks;
    into->offsets[i] = 4 * (((hash >> 32) * blocks + (low >> 32)) >> 32);
    into->probes[i] = hash;
  }
}

/* Visits each key's first block, while it prefetches for the next group. */
INLINE void visit_first(batch b, visitor *visit, jboolean *restrict held) {
  group groups[2], *now = &groups[0], *coming = &groups[1];
  int ready = 0;
  for (int from = 0; ready > 0 || from < b.count; from += ready) {
    int count = b.count - from < AHEAD ? b.count - from : AHEAD;
    if (ready == AHEAD && count == AHEAD) {
      locate(b, from, AHEAD, coming);
#pragma GCC unroll 8
      for (int i = 0; i < AHEAD; i++) {
        prefetch(b, b.words + coming->offsets[i]);
        *held++ = visit(b.words + now->offsets[i], (uint32_t)now->probes[i]);
      }
    } else {
      locate(b, from, count, coming);
      for (int i = 0; i < count; i++) prefetch(b, b.words + coming->offsets[i]);
      for (int i = 0; i < ready; i++) {
        *held++ = visit(b.words + now->offsets[i], (uint32_t)now->probes[i]);
      }
    }
    group *done = now;
    now = coming;
    coming = done;
    ready = count;
  }
}

/* Visits the blocks of some keys from a round on, and clears held[key] if one lacked a bit. */
INLINE void visit_rounds(batch b, const uint16_t *keys, int count, int from_round, visitor *visit,
                         jboolean *held) {
  struct {
    uint64_t *block;
    uint32_t probe;
    int key;
  } ring[AHEAD], *slot;
  int queued = 0;
  for (int i = 0; i < count; i++) {
    uint64_t hash = hash_of(b, keys[i]);
    uint64_t probe = from_round == 0 ? hash : next(hash);
    for (int round = from_round; round < b.rounds; round++, queued++, probe = next(probe)) {
      slot = &ring[queued & (AHEAD - 1)];
      if (queued >= AHEAD) held[slot->key] &= visit(slot->block, slot->probe);
      prefetch(b, slot->block = any_block(b, hash, probe));
      slot->probe = (uint32_t)probe;
      slot->key = keys[i];
    }
  }
  for (int i = queued < AHEAD ? 0 : queued - AHEAD; i < queued; i++) {
    slot = &ring[i & (AHEAD - 1)];
    held[slot->key] &= visit(slot->block, slot->probe);
  }
}

INLINE void test_each(batch b, visitor *test, jboolean *answers) {
  visit_first(b, test, answers);
  if (b.rounds > 1) {
    /* Most absent keys end at their first block. */
    uint16_t passed[MOST_KEYS];
    int count = 0;
    for (int key = 0; key < b.count; key++) {
      passed[count] = (uint16_t)key;
      count += answers[key];
    }
    visit_rounds(b, passed, count, 1, test, answers);
  }
}

INLINE void set_each(batch b, visitor *set, jboolean *answers) {
  if (b.rounds == 1) {
    visit_first(b, set, answers);
  } else {
    uint16_t all[MOST_KEYS];
    for (int key = 0; key < b.count; key++) {
      all[key] = (uint16_t)key;
      answers[key] = true;
    }
    visit_rounds(b, all, b.count, 0, set, answers);
  }
  for (int key = 0; key < b.count; key++) answers[key] ^= 1;
}

static void fetch_each(batch b) {
  for (int key = 0; key < b.count; key++) {
    uint64_t hash = hash_of(b, key);
    prefetch(b, first_block(b, hash));
    uint64_t probe = hash;
    for (int round = 1; round < b.rounds; round++) {
      probe = next(probe);
      prefetch(b, any_block(b, hash, probe));
    }
  }
  /* A compiler may drop a function that only prefetches. */
  __asm__ volatile("" ::: "memory");
}

INLINE uint64_t word_mask(uint32_t probe, int word) {
  static const uint32_t salts[] = {SALT_0, SALT_1, SALT_2, SALT_3};
  uint32_t field = probe * salts[word] >> 22;
  return (uint64_t)1 << (field & 31) | (uint64_t)1 << (32 + (field >> 5));
}

static inline bool test_words(uint64_t *block, uint32_t probe) {
  uint64_t missing = 0;
  for (int word = 0; word < 4; word++) missing |= word_mask(probe, word) & ~block[word];
  return missing == 0;
}

static inline bool set_words(uint64_t *block, uint32_t probe) {
  bool held = test_words(block, probe);
  for (int word = 0; word < 4; word++) block[word] |= word_mask(probe, word);
  return held;
}

static void run_portable(batch b, int action, jboolean *answers) {
  if (action == TEST) test_each(b, test_words, answers);
  else set_each(b, set_words, answers);
}

#if defined(__x86_64__)
#define AVX2 __attribute__((target("avx2,bmi2")))

AVX2 INLINE __m256i block_mask(uint32_t probe) {
  __m256i salts = _mm256_setr_epi32(SALT_0 << 5, SALT_0, SALT_1 << 5, SALT_1, SALT_2 << 5, SALT_2,
                                    SALT_3 << 5, SALT_3);
  __m256i shifts = _mm256_srli_epi32(_mm256_mullo_epi32(_mm256_set1_epi32(probe), salts), 27);
  return _mm256_sllv_epi32(_mm256_set1_epi32(1), shifts);
}

AVX2 static inline bool test_vector(uint64_t *block, uint32_t probe) {
  return _mm256_testc_si256(_mm256_loadu_si256((__m256i *)block), block_mask(probe));
}

AVX2 static inline bool set_vector(uint64_t *block, uint32_t probe) {
  __m256i before = _mm256_loadu_si256((__m256i *)block);
  __m256i mask = block_mask(probe);
  _mm256_storeu_si256((__m256i *)block, _mm256_or_si256(before, mask));
  return _mm256_testc_si256(before, mask);
}

AVX2 static void run_vector(batch b, int action, jboolean *answers) {
  if (action == TEST) test_each(b, test_vector, answers);
  else set_each(b, set_vector, answers);
}

static bool has_avx2(void) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}
#else
#define run_vector run_portable
#define has_avx2() false
#endif

JNIEXPORT void JNICALL Java_dev_bloomery_natives_JniKernel_runInC(
    JNIEnv *env, jclass class, jint action, jboolean portable, jlongArray words, jint first_word,
    jlong segments, jlong segment_blocks, jint rounds, jlongArray values, jint from, jint count,
    jboolean are_longs, jlong offset, jbooleanArray answers, jint at) {
  (void)class;
  jboolean results[MOST_KEYS];
  uint64_t *word_data = (*env)->GetPrimitiveArrayCritical(env, words, NULL);
  if (word_data == NULL) return;
  uint64_t *value_data = (*env)->GetPrimitiveArrayCritical(env, values, NULL);
  if (value_data != NULL) {
    batch b = {word_data + first_word, segments, segment_blocks, rounds,
               value_data + from,      count,    are_longs,      offset};
    if (action == FETCH) fetch_each(b);
    else if (!portable && has_avx2()) run_vector(b, action, results);
    else run_portable(b, action, results);
    (*env)->ReleasePrimitiveArrayCritical(env, values, value_data, JNI_ABORT);
  }
  (*env)->ReleasePrimitiveArrayCritical(env, words, word_data, action == SET ? 0 : JNI_ABORT);
  if (value_data != NULL && action != FETCH && answers != NULL) {
    (*env)->SetBooleanArrayRegion(env, answers, at, count, results);
  }
}
