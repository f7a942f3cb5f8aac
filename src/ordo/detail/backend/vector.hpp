// SIMD vectors of signed integers ("words") for the host sort. They are built on the compiler's
// generic vector extension. Intrinsics are used only for what that cannot express, always beside a
// portable form, so every instruction set gives the same sorted result.
#pragma once

#include <array>
#include <limits>
#include <ordo/detail/util/arithmetic.hpp>
#include <utility>

// nvcc's front end does not take operations on generic vectors, so its host code has one lane.
#if defined(__GNUC__) && !defined(__NVCC__) && !defined(__NVCOMPILER) && !ORDO_ON_GPU
#define ORDO_HAS_VECTORS 1
#else
#define ORDO_HAS_VECTORS 0
#endif

#if ORDO_HAS_VECTORS && defined(__AVX2__)
#include <immintrin.h>
#elif ORDO_HAS_VECTORS && defined(__SSE2__)
#include <emmintrin.h>
#elif ORDO_HAS_VECTORS && defined(__aarch64__)
#include <arm_neon.h>
#endif

#define ORDO_LAMBDA_INLINE __attribute__((always_inline))

// Precedes a loop in which no iteration reads what another writes.
#if ORDO_HAS_VECTORS && !defined(__clang__)
#define ORDO_VECTOR_LOOP _Pragma("GCC ivdep")
#else
#define ORDO_VECTOR_LOOP
#endif

// Precedes a loop whose body is so short that counting its turns would slow it.
#if ORDO_HAS_VECTORS && !defined(__clang__)
#define ORDO_UNROLL_BY_4 _Pragma("GCC unroll 4")
#else
#define ORDO_UNROLL_BY_4
#endif

namespace ordo::ORDO_DETAIL {

#if !ORDO_HAS_VECTORS
template <class Word>
inline constexpr int native_lanes = 1;
#elif defined(__AVX512F__)
template <class Word>
inline constexpr int native_lanes = 64 / sizeof(Word);
#elif defined(__AVX2__)
template <class Word>
inline constexpr int native_lanes = 32 / sizeof(Word);
#elif defined(__SSE2__) && !defined(__SSE4_2__)
// Before SSE4.2 there is no comparison of 64-bit lanes, so such words stay scalar.
template <class Word>
inline constexpr int native_lanes = sizeof(Word) == 4 ? 4 : 1;
#else
template <class Word>
inline constexpr int native_lanes = 16 / sizeof(Word);
#endif

inline constexpr int most_vector_lanes = 16;
inline constexpr size_t cache_line_bytes = 64;

// These two prefetch to the level-2 cache and, for what is read very soon, to the level-1 cache.
ORDO_HOST_INLINE void prefetch_on_host(const void* address) { __builtin_prefetch(address, 0, 2); }
ORDO_HOST_INLINE void prefetch_closely(const void* address) { __builtin_prefetch(address, 0, 3); }

// Words may lie in the caller's array of another type, so they are only ever copied as bytes.
template <class Word>
ORDO_HOST_INLINE Word word_at(const Word* words, int64_t i) {
  return load<Word>(reinterpret_cast<const char*>(words + i));
}

template <class Word>
ORDO_HOST_INLINE void put_word(Word* words, int64_t i, Word word) {
  store(reinterpret_cast<char*>(words + i), word);
}

// A mask of the lowest `count` bits, with `count` clamped to the range 0 to 32.
ORDO_HOST_INLINE uint32_t low_bits(int count) {
  return static_cast<uint32_t>((uint64_t{1} << clamped(count, 0, 32)) - 1);
}

// How `order` finds the lesser and the greater words.
//   usual    by a minimum and a maximum. With 512 bits, one instruction finds the greater by two
//            xors, which more of an Intel core's units can run
//   maximum  by a minimum and a maximum at any width
//   doubles  as doubles. Every word must have the bits of a positive, normal one. Those are in the
//            order of their bits, and comparing them raises no floating-point exception
enum class LaneOrdering { usual, maximum, doubles };

// The one-lane specialisation below documents the members. Wider vectors also have `shuffled`.
template <class Word, int Lanes, LaneOrdering How = LaneOrdering::usual>
struct Vector;

// AVX2 has a minimum and a maximum of doubles, but of 64-bit integers only a comparison.
template <class V>
inline constexpr bool orders_doubles_faster =
#if ORDO_HAS_VECTORS && defined(__AVX2__) && !defined(__AVX512VL__)
    sizeof(typename V::Word) == 8 && V::lanes == 4;
#else
    false;
#endif

// On an AMD core, AVX2's masked store is much slower than a shuffle and a plain store.
template <class V>
inline constexpr bool has_dear_masks =
#if ORDO_HAS_VECTORS && defined(__AVX2__)
    sizeof(V) == 32;
#else
    false;
#endif

// All of an AMD core's units run a maximum, and unlike the xors it need not wait for the minimum.
inline bool has_cheap_maximum() {
#if ORDO_HAS_VECTORS && defined(__AVX512F__)
  return __builtin_cpu_is("amd") != 0;
#else
  return false;
#endif
}

template <class Word>
using NativeVector = Vector<Word, native_lanes<Word>>;

template <class WordType>
struct Vector<WordType, 1> {
  using Word = WordType;
  static constexpr int lanes = 1;
  // No word that `order` can take is greater.
  static constexpr Word padding = (std::numeric_limits<Word>::max)();

  Word all;

  ORDO_HOST_INLINE static Vector splat(Word word) { return {word}; }
  ORDO_HOST_INLINE static Vector load(const Word* from) { return {word_at(from, 0)}; }
  ORDO_HOST_INLINE void store(Word* to) const { put_word(to, 0, all); }

  // A masked load and store. `wanted` has a bit for each lane to access, and those must be the
  // first lanes. The other lanes of a load come from `others`.
  ORDO_HOST_INLINE static Vector load_first(const Word* from, uint32_t wanted, Vector others) {
    return (wanted & 1) != 0 ? load(from) : others;
  }
  ORDO_HOST_INLINE void store_first(Word* to, uint32_t wanted) const {
    if ((wanted & 1) != 0) store(to);
  }

  // Compare-exchange: leaves the lesser word of each lane in `low` and the greater in `high`.
  ORDO_HOST_INLINE static void order(Vector& low, Vector& high) {
    const Word least = smaller(low.all, high.all);
    high.all ^= low.all ^ least;
    low.all = least;
  }

  // A bit for each lane whose word is less than that of `other`.
  ORDO_HOST_INLINE uint32_t lanes_below(Vector other) const { return all < other.all ? 1 : 0; }

  // One step of a quicksort partition. Writes the words below the pivot, in order, from `left` on,
  // and the others so that they end at `right`. Returns how many are below. It may overwrite a
  // whole vector's length after `left` and before `right`.
  ORDO_HOST_INLINE int part(Vector pivot, Word* left, Word* right) const {
    store(left);
    store(right - 1);
    return all < pivot.all ? 1 : 0;
  }
};

#if ORDO_HAS_VECTORS

#if defined(__AVX512F__)
// GCC 12 can fuse a comparison with the widening of its mask, and then spill the mask's bytes alone
// and reload a whole word. The empty statement keeps the two steps apart.
template <class Mask>
ORDO_HOST_INLINE uint32_t bits_of_mask(Mask mask) {
  asm("" : "+k"(mask));
  return mask;
}
#endif

// Builds the shuffle table for part(): for each mask of lanes, the permutation that brings them to
// the front. The shuffle moves a lane as `Units` pieces, and the index of each piece is packed into
// `Bits` bits of an Entry.
template <class Entry, int Lanes, int Units, int Bits>
constexpr auto parting_table() {
  constexpr int in_entry = 8 * sizeof(Entry) / Bits;
  std::array<std::array<Entry, Lanes * Units / in_entry>, size_t{1} << Lanes> table{};
  for (size_t set = 0; set < table.size(); ++set) {
    int place = 0;
    for (const size_t wanted : {1, 0}) {
      for (int unit = 0; unit < Lanes * Units; ++unit) {
        if ((set >> (unit / Units) & 1) != wanted) continue;
        table[set][place / in_entry] |= static_cast<Entry>(unit) << (place % in_entry * Bits);
        ++place;
      }
    }
  }
  return table;
}

template <class WordType, int Lanes, LaneOrdering How>
struct Vector {
  using Word = WordType;
  static constexpr int lanes = Lanes;
  static constexpr Word padding = How == LaneOrdering::doubles ? Word{7} << (8 * sizeof(Word) - 4)
                                                               : (std::numeric_limits<Word>::max)();
  static constexpr int bytes = Lanes * sizeof(Word);
  typedef Word Native __attribute__((vector_size(bytes)));

  Native all;

  ORDO_HOST_INLINE static Vector splat(Word word) { return {Native{} + word}; }

  ORDO_HOST_INLINE static Vector load(const Word* from) {
    Native loaded;
    memcpy(&loaded, from, bytes);
    return {loaded};
  }

  ORDO_HOST_INLINE void store(Word* to) const {
    const Native stored = all;
    memcpy(to, &stored, bytes);
  }

  ORDO_HOST_INLINE static Vector load_first(const Word* from, uint32_t wanted, Vector others) {
#if defined(__AVX512F__)
    if constexpr (bytes == 64 && Lanes == 16) {
      return {Native(_mm512_mask_loadu_epi32(__m512i(others.all), wanted, from))};
    } else if constexpr (bytes == 64) {
      return {Native(_mm512_mask_loadu_epi64(__m512i(others.all), wanted, from))};
    }
#endif
#if defined(__AVX2__)
    if constexpr (bytes == 32) {
      const Native mask = lanes_of(wanted);
      const auto loaded = _mm256_maskload_epi32(reinterpret_cast<const int*>(from), __m256i(mask));
      return {Native(loaded) | (others.all & ~mask)};
    }
#endif
    if ((wanted >> (Lanes - 1) & 1) != 0) return load(from);
    ORDO_UNROLL
    for (int lane = 0; lane < Lanes - 1; ++lane) {
      if ((wanted >> lane & 1) != 0) others.all[lane] = word_at(from, lane);
    }
    return others;
  }

  ORDO_HOST_INLINE void store_first(Word* to, uint32_t wanted) const {
#if defined(__AVX512F__)
    if constexpr (bytes == 64 && Lanes == 16) {
      return _mm512_mask_storeu_epi32(to, wanted, __m512i(all));
    } else if constexpr (bytes == 64) {
      return _mm512_mask_storeu_epi64(to, wanted, __m512i(all));
    }
#endif
#if defined(__AVX2__)
    if constexpr (bytes == 32) {
      return _mm256_maskstore_epi32(reinterpret_cast<int*>(to), __m256i(lanes_of(wanted)),
                                    __m256i(all));
    }
#endif
    if ((wanted >> (Lanes - 1) & 1) != 0) return store(to);
    ORDO_UNROLL
    for (int lane = 0; lane < Lanes - 1; ++lane) {
      if ((wanted >> lane & 1) != 0) put_word<Word>(to, lane, all[lane]);
    }
  }

  ORDO_HOST_INLINE static void order(Vector& low, Vector& high) {
    const Native a = low.all;
    const Native b = high.all;
#if defined(__AVX2__)
    if constexpr (How == LaneOrdering::doubles) {
      low.all = Native(_mm256_min_pd(__m256d(a), __m256d(b)));
      high.all = Native(_mm256_max_pd(__m256d(a), __m256d(b)));
      return;
    }
#endif
    low.all = a < b ? a : b;
    if constexpr (bytes == 64 && How == LaneOrdering::usual) {
      high.all = a ^ b ^ low.all;
    } else {
      high.all = a < b ? b : a;
    }
  }

  // Lane i of the result is lane From[i] of `first` and `second`, laid end to end.
  template <int... From>
  ORDO_HOST_INLINE static Vector shuffled(Vector first, Vector second) {
#if defined(__clang__)
    return {__builtin_shufflevector(first.all, second.all, From...)};
#else
    // Some of x86's shuffles of two vectors are only for floats. They move any bits unchanged.
    typedef std::conditional_t<sizeof(Word) == 4, float, double> Floats
        __attribute__((vector_size(bytes)));
    return {Native(__builtin_shuffle(Floats(first.all), Floats(second.all), Native{From...}))};
#endif
  }

#if defined(__AVX2__)
  // The next three are for vectors that have dear masks. This one pads the first `count` lanes.
  // Up to a count of 64, every byte of a negative number from down_by has its top bit set.
  ORDO_HOST_INLINE Vector padded_below(int count) const {
    return {Native(_mm256_blendv_epi8(__m256i(all), __m256i(splat(padding).all), down_by(count)))};
  }

  // Moves each word up by `count` lanes, which may be negative. The lanes that no word reaches are
  // unspecified.
  ORDO_HOST_INLINE Vector moved_up(int count) const {
    return {Native(_mm256_permutevar8x32_epi32(__m256i(all), down_by(count)))};
  }

  // Stores the first `count` words, from Piece to 2 * Piece of them, as two pieces that overlap.
  template <int Piece>
  ORDO_HOST_INLINE void store_in_pieces(Word* to, int count) const {
    const Native first = all;
    const Native last = moved_up(Piece - count).all;
    memcpy(to, &first, Piece * sizeof(Word));
    memcpy(to + count - Piece, &last, Piece * sizeof(Word));
  }
#endif

  ORDO_HOST_INLINE uint32_t lanes_below(Vector other) const {
#if defined(__AVX512F__)
    if constexpr (bytes == 64 && Lanes == 16) {
      return bits_of_mask(_mm512_cmplt_epi32_mask(__m512i(all), __m512i(other.all)));
    } else if constexpr (bytes == 64) {
      return bits_of_mask(_mm512_cmplt_epi64_mask(__m512i(all), __m512i(other.all)));
    }
#endif
    const Native is_below = all < other.all;
#if defined(__AVX2__)
    if constexpr (bytes == 32) {
      return Lanes == 8 ? _mm256_movemask_ps(__m256(is_below))
                        : _mm256_movemask_pd(__m256d(is_below));
    }
#endif
#if defined(__SSE2__)
    if constexpr (bytes == 16)
      return Lanes == 4 ? _mm_movemask_ps(__m128(is_below)) : _mm_movemask_pd(__m128d(is_below));
#endif
    const Native bits = is_below & lane_bits(std::make_integer_sequence<int, Lanes>{});
#if defined(__aarch64__)
    if constexpr (bytes == 16) return vaddvq_u32(uint32x4_t(bits));
#endif
    uint32_t below = 0;
    ORDO_UNROLL
    for (int lane = 0; lane < Lanes; ++lane) below |= static_cast<uint32_t>(bits[lane]);
    return below;
  }

  ORDO_HOST_INLINE int part(Vector pivot, Word* left, Word* right) const {
    [[maybe_unused]] const auto to_both = [&](auto parted, uint32_t below) {
      Vector{Native(parted)}.store(left);
      Vector{Native(parted)}.store(right - Lanes);
      return count_ones(below);
    };
#if defined(__AVX512F__)
    if constexpr (bytes == 64 && Lanes == 16) {
      const __mmask16 below = _mm512_cmplt_epi32_mask(__m512i(all), __m512i(pivot.all));
      const int count = count_ones(bits_of_mask(below));
      _mm512_storeu_si512(left, _mm512_maskz_compress_epi32(below, __m512i(all)));
      _mm512_mask_storeu_epi32(right - Lanes + count, 0xffffU >> count,
                               _mm512_maskz_compress_epi32(_mm512_knot(below), __m512i(all)));
      return count;
    } else if constexpr (bytes == 64) {
      static constexpr auto table = parting_table<int64_t, 8, 1, 8>();
      const uint32_t below = lanes_below(pivot);
      const Native from = splat(table[below][0]).all >> Native{0, 8, 16, 24, 32, 40, 48, 56};
      return to_both(_mm512_maskz_permutexvar_epi64(0xff, __m512i(from), __m512i(all)), below);
    }
#endif
#if defined(__AVX2__)
    if constexpr (bytes == 32 && Lanes == 4) {
      alignas(32) static constexpr auto table = parting_table<uint32_t, 4, 2, 32>();
      const uint32_t below = lanes_below(pivot);
      return to_both(_mm256_permutevar8x32_epi32(__m256i(all), bit_cast<__m256i>(table[below])),
                     below);
    } else if constexpr (bytes == 32) {
      static constexpr auto table = parting_table<uint32_t, 8, 1, 4>();
      const uint32_t below = lanes_below(pivot);
      const __m256i from = _mm256_srlv_epi32(_mm256_set1_epi32(static_cast<int>(table[below][0])),
                                             _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
      return to_both(_mm256_permutevar8x32_epi32(__m256i(all), from), below);
    }
#endif
#if defined(__aarch64__)
    if constexpr (bytes == 16) {
      static constexpr auto table = parting_table<uint8_t, Lanes, 16 / Lanes, 8>();
      // Counting bits would take the mask back to a vector register. So each lane that is below
      // also adds 16 to the sum.
      const Native marks = lane_bits(std::make_integer_sequence<int, Lanes>{}) + 16;
      const uint32_t sum = vaddvq_u32(uint32x4_t((all < pivot.all) & marks));
      const Vector parted{Native(vqtbl1q_u8(uint8x16_t(all), vld1q_u8(table[sum % 16].data())))};
      parted.store(left);
      parted.store(right - Lanes);
      return static_cast<int>(sum / 16);
    }
#endif
#if !defined(__clang__) && defined(__SSSE3__)
    if constexpr (bytes == 16 && Lanes == 4) {
      typedef std::conditional_t<Lanes == 4, uint8_t, Word> Bytes __attribute__((vector_size(16)));
      static constexpr auto table = parting_table<uint8_t, 4, 4, 8>();
      Native bits = (all < pivot.all) & Native{1, 2, 4, 8};
      bits |= __builtin_shuffle(bits, Native{2, 3, 0, 1});
      const uint32_t below = bits[0] | bits[1];
      return to_both(__builtin_shuffle(Bytes(all), bit_cast<Bytes>(table[below])), below);
    }
#endif
    int count = 0;
    ORDO_UNROLL
    for (int lane = 0; lane < Lanes; ++lane) {
      count += Vector<Word, 1>{all[lane]}.part({pivot.all[0]}, left + count, right - lane + count);
    }
    return count;
  }

 private:
#if defined(__AVX2__)
  // For each 32-bit piece of a vector, the number of the piece that lies `count` lanes below it.
  ORDO_HOST_INLINE static __m256i down_by(int count) {
    return _mm256_sub_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7),
                            _mm256_set1_epi32(count * (8 / Lanes)));
  }
#endif

  template <int... Lane>
  ORDO_HOST_INLINE static Native lane_bits(std::integer_sequence<int, Lane...> /*lanes*/) {
    return Native{(1 << Lane)...};
  }

  ORDO_HOST_INLINE static Native lanes_of(uint32_t wanted) {
    const Native bits = lane_bits(std::make_integer_sequence<int, Lanes>{});
    return (splat(static_cast<Word>(wanted)).all & bits) == bits;
  }
};

#endif

}  // namespace ordo::ORDO_DETAIL
