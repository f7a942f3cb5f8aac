// Lists the sequences of a patch, and sorts their words by the method that suits each length.
//
// Sequences of up to 32 words are grouped by length, so that a sorting network can sort one of them
// in each vector lane (networks.hpp). Pairs need only an exchange, and single words nothing. Longer
// ones are sorted one by one (quicksort.hpp).
#pragma once

#include <algorithm>
#include <ordo/detail/host/quicksort.hpp>
#include <ordo/detail/plan/host_shape.hpp>

namespace ordo::ORDO_DETAIL {

// The sequences lie end to end, and may be empty. If there are several, they hold at most
// patch_keys words in all.
class Sequences {
 public:
  static constexpr int most = 512;

  Sequences() { begins_[0] = 0; }

  int count() const { return count_; }
  int words() const { return begins_[count_]; }

  void clear() {
    count_ = 0;
    is_grouped_ = has_origins_ = false;
  }

  bool has_room_for(int64_t length) const {
    return count_ < most && words() + length <= patch_keys;
  }

  // These two append sequences. Once they have been sorted, `clear` must come first.
  void add(int length) {
    begins_[count_ + 1] = words() + length;
    ++count_;
  }

  // Takes the segments that `count` + 1 offsets mark out while there is room, and returns how many.
  template <class Offset>
  int add_while_room(const Offset* offsets, int64_t count) {
    const uint64_t origin = uint64_t{word_at(offsets, 0)} - words();
    int taken = 0;
    for (auto left = static_cast<int>(smaller<int64_t>(count, most - count_)); left > 0; left /= 2)
      taken +=
          word_at(offsets, taken + left - left / 2) - origin <= patch_keys ? left - left / 2 : 0;
    int* const begins = begins_ + count_;
    ORDO_VECTOR_LOOP
    for (int i = 1; i <= taken; ++i) begins[i] = static_cast<int>(word_at(offsets, i) - origin);
    count_ += taken;
    return taken;
  }

  void assign(int count, int length) {
    clear();
    for (count_ = 0; count_ < count; ++count_) begins_[count_ + 1] = (count_ + 1) * length;
  }

  // Calls f(begin, end) for each sequence.
  template <class F>
  void for_each(const F& f) const {
    for (int sequence = 0; sequence < count_; ++sequence)
      f(begins_[sequence], begins_[sequence + 1]);
  }

  // For each word, where its sequence starts. Null if there is only one sequence.
  ORDO_OUT_OF_LINE const uint16_t* origins() {
    if (count_ < 2) return nullptr;
    if (std::exchange(has_origins_, true)) return origins_;
    for_each([&](int begin, int end) {
      int at = begin;
      do {
        std::fill_n(origins_ + at, origins_at_once, static_cast<uint16_t>(begin));
      } while ((at += origins_at_once) < end);
    });
    return origins_;
  }

  // Whether every sequence is known to be sorted. It counts the descents of the whole patch in a
  // simple loop, and compares with the count at the boundaries.
  template <class Word>
  bool are_sorted(const Word* words) const {
    const int all = this->words();
    // Unsorted input nearly always has a descent among its first few words.
    if (count_descents(words, smaller(begins_[1], 8)) > 0) return false;
    // To sort pairs is as cheap as to look at them.
    if (2 * count_ >= all) return false;
    int descents_between = 0;
    for_each([&](int begin, int end) {
      if (begin < end && end < all) descents_between += count_descents(words + end - 1, 2);
    });
    // Count a piece at a time, so as to stop early in a long unsorted sequence.
    int descents = 0;
    for (int first = 0; first < all && descents <= descents_between; first += patch_keys)
      descents += count_descents(words + first, smaller(all - first, patch_keys + 1));
    return descents == descents_between;
  }

  template <class V>
  ORDO_OUT_OF_LINE void sort(typename V::Word* words, Rng& rng, Lookahead& lookahead) {
    if (!std::exchange(is_grouped_, true)) group();
    sort_pairs(words);
    sort_group<V, 1>(words, lookahead);
    sort_group<V, 2>(words, lookahead);
    sort_group<V, 3>(words, lookahead);
    sort_group<V, 4>(words, lookahead);
    for_evens_then_odds(in_group_[groups - 1], [&](int i) {
      const auto [begin, length] = grouped_[groups - 1][i];
      sort_words<V>(words + begin, length, rng, lookahead);
    });
  }

 private:
  // The groups hold sequences of 2 words, of up to 4, 8, 16 and 32, and all longer ones.
  static constexpr int groups = 6;
  static constexpr int origins_at_once = 32;
  static constexpr int grouped_at_once = 32;

  // The lengths of tiny sequences are unpredictable. So vector comparisons pick out the pairs and
  // the longer sequences, and loops then visit only those.
  ORDO_OUT_OF_LINE void group() {
    using V = NativeVector<int32_t>;
    std::fill_n(begins_ + count_ + 1, grouped_at_once, words());
    std::fill_n(in_group_, groups, 0);
    int pairs = 0;
    for (int first = 0; first < count_; first += grouped_at_once) {
      const int* const begins = begins_ + first;
      uint32_t over_one = 0;
      uint32_t over_two = 0;
      for (int i = 0; i < smaller(grouped_at_once, count_ - first); i += V::lanes) {
        const V lengths{V::load(begins + i + 1).all - V::load(begins + i).all};
        over_one |= V::splat(1).lanes_below(lengths) << i;
        over_two |= V::splat(2).lanes_below(lengths) << i;
      }
      for (uint32_t rest = over_one & ~over_two; rest != 0; rest &= rest - 1)
        grouped_[0][pairs++].begin = begins[__builtin_ctz(rest)];
      for (uint32_t rest = over_two; rest != 0; rest &= rest - 1) {
        const int* const begin = begins + __builtin_ctz(rest);
        const int length = begin[1] - begin[0];
        const int group = smaller(highest_bit(static_cast<uint32_t>(length - 1)), groups - 1);
        grouped_[group][in_group_[group]++] = {*begin, length};
      }
    }
    in_group_[0] = pairs;
  }

  template <class Word>
  void sort_pairs(Word* words) const {
    using One = Vector<Word, 1>;
    for (int i = 0, pairs = in_group_[0]; i < pairs; ++i) {
      Word* const pair = words + grouped_[0][i].begin;
      One low = One::load(pair);
      One high = One::load(pair + 1);
      One::order(low, high);
      low.store(pair);
      high.store(pair + 1);
    }
  }

  // Calls f(i) for each i below `count`, the even ones first. A vector load waits for any recent
  // store that it overlaps, even in masked lanes, so neighbours should not be sorted one after the
  // other.
  template <class F>
  ORDO_HOST_INLINE static void for_evens_then_odds(int count, const F& f) {
    const int evens = (count + 1) / 2;
    for (int visit = 0; visit < count; ++visit)
      f(visit < evens ? 2 * visit : 2 * (visit - evens) + 1);
  }

  template <class V, int Group>
  void sort_group(typename V::Word* words, Lookahead& lookahead) {
    constexpr int longest = 2 << Group;
    ShortSequence* const sequences = grouped_[Group];
    const int count = in_group_[Group];
    if (count == 0) return;
    // Spare lanes repeat the last sequence, and so store the same words as its own lane.
    std::fill_n(sequences + count, V::lanes - 1, sequences[count - 1]);
    for_evens_then_odds(divide_up(count, V::lanes), [&](int i) {
      lookahead.advance(longest * V::lanes);
      sort_in_lanes<V, longest>(words, sequences + i * V::lanes);
    });
  }

  int count_ = 0;
  bool is_grouped_ = false;
  bool has_origins_ = false;
  int begins_[most + 1 + grouped_at_once];
  int in_group_[groups];
  ShortSequence grouped_[groups][most + most_vector_lanes];
  uint16_t origins_[patch_keys + origins_at_once];
};

}  // namespace ordo::ORDO_DETAIL
