// The partition pass of the host's sample sort (sample_sort.hpp). It orders one block of a long
// sequence by bucket, inside the cache, and records the cuts: bucket b of the block runs from
// cuts[b] to cuts[b + 1]. Keys that are sorted in place take a fast unstable method, and all others
// a stable one.
#pragma once

#include <ordo/detail/host/sorter.hpp>

namespace ordo::ORDO_DETAIL {

// Partitions words in place as quicksort does, with the splitters as pivots. It is not stable, so
// it serves only keys without a payload. Bucket b may hold any word from splitter b - 1 to splitter
// b, inclusive, which lets the buckets between equal splitters share the copies of that key evenly.
template <class Word>
struct BlockPartitioner {
  Word* words;
  const HostBucket* buckets;
  uint32_t* cuts;

  // The bounds on the words of buckets first..end-1.
  static WordRange<Word> range_of(const HostBucket* buckets, int64_t first, int64_t end) {
    const auto splitter = [&](int64_t bucket) {
      return signed_word(static_cast<std::make_unsigned_t<Word>>(buckets[bucket].code));
    };
    return {first == 0 ? least_word<Word> : splitter(first - 1), splitter(end - 1)};
  }

  // Partitions the words from cuts[first] to cuts[end], and sets the cuts between those two.
  void partition(int64_t first, int64_t end) const {
    if (end - first < 2) return;
    const uint32_t count = cuts[end] - cuts[first];
    const WordRange<Word> range = range_of(buckets, first, end);
    if (count == 0 || range.least == range.greatest) {
      for (int64_t bucket = first + 1; bucket < end; ++bucket)
        cuts[bucket] =
            cuts[first] + static_cast<uint32_t>(count * (bucket - first) / (end - first));
      return;
    }
    // The copies of the middle splitter go to the side where more splitters may equal it.
    int64_t middle = first + (end - first) / 2;
    const auto splitter_before = [&](int64_t bucket) {
      return range_of(buckets, 0, bucket).greatest;
    };
    Word pivot = splitter_before(middle);
    if (pivot == range.least) {
      while (splitter_before(middle + 1) == pivot) ++middle;
      ++pivot;
    } else {
      while (middle > first + 1 && splitter_before(middle - 1) == pivot) --middle;
    }
    const int64_t below = partition_words<NativeVector<Word>>(words + cuts[first], count, pivot);
    cuts[middle] = cuts[first] + static_cast<uint32_t>(below);
    partition(first, middle);
    partition(middle, end);
  }
};

// Partitions stably: a binary search among the splitters' distinct codes finds each key's bucket,
// and a counting sort orders the keys by bucket. To shorten the search, the range of those codes is
// cut into equal cells, and a table gives the first that a key of each cell may reach.
//
// A splitter is a pair (code, position), so that the copies of a frequent key are spread over
// several buckets. For each distinct code, the table targets_ has the bucket of a key below it, and
// that of a key equal to it. The second is computed for the first position of each quarter of the
// block. Those positions increase, so a later copy never goes to an earlier bucket.
template <class Codec>
class StablePartitioner {
  using Bits = typename Codec::Bits;
  using Code = typename Codec::Code;
  static constexpr int together = 4;  // interleaved searches hide latency, but take registers
  // More cells part more splitters, but their table must be filled for every block.
  static constexpr int cell_bits = 12;

 public:
  static constexpr int quarters = 4;

  // `memory` has 4 bytes for each key and 16 for each bucket.
  StablePartitioner(const Codec& codec, const HostBucket* buckets, int64_t parts, char* memory)
      : codec_(codec),
        buckets_(buckets),
        parts_(static_cast<uint32_t>(parts)),
        splitters_(reinterpret_cast<Code*>(memory)),
        targets_(reinterpret_cast<uint16_t*>(memory + 8 * parts)),
        next_(reinterpret_cast<uint32_t*>(memory + 12 * parts)),
        bucket_of_(next_ + parts) {
    for (uint32_t bucket = 0; bucket < parts_; ++bucket) {
      if (bucket == 0 || buckets[bucket].code != buckets[bucket - 1].code)
        put_word(splitters_, distinct_++, static_cast<Code>(buckets[bucket].code));
      put_word(next_, bucket, 0U);
    }
  }

  // Sets `cuts`, writes the keys to `parted` in the order of their buckets, and returns the place
  // of each there. The block starts at position `first` of its sequence. `codes` is for its own
  // use.
  ORDO_OUT_OF_LINE const uint32_t* partition(const Bits* keys, int64_t count, int64_t first,
                                             uint32_t* cuts, Bits* parted, Code* codes,
                                             Lookahead& lookahead) const {
    uint16_t first_splitters[1 << cell_bits];
    const Cells cells = cut_cells(first_splitters);
    find_cells(cells, keys, count, codes);
    const bool has_frequent_keys = distinct_ < parts_;
    const int64_t quarter = round_up<int64_t>(divide_up<int64_t>(count, quarters), together);
    for (int64_t i = 0; i < count; i += quarter) {
      resolve_ties(first + i);
      const int64_t end = smaller(i + quarter, count);
      lookahead.alongside(i, end, [&](int64_t start, int64_t stop) {
        start = has_frequent_keys ? classify<together, true>(cells, codes, start, stop)
                                  : classify<together, false>(cells, codes, start, stop);
        if (start < stop) classify<1, true>(cells, codes, start, stop);
      });
    }
    cuts[0] = 0;
    for (uint32_t bucket = 0; bucket < parts_; ++bucket) {
      cuts[bucket + 1] = cuts[bucket] + word_at(next_, bucket);
      put_word(next_, bucket, cuts[bucket]);
    }
    const StablePartitioner self = *this;
    ORDO_UNROLL_BY_4
    for (int64_t i = 0; i < count; ++i) {
      const uint32_t place = take(self.next_, word_at(self.bucket_of_, i));
      put_word(self.bucket_of_, i, place);
      put_word(parted, place, word_at(keys, i));
    }
    return bucket_of_;
  }

 private:
  // A key's search ends at one of the `window` splitters that start at the first of its cell.
  struct Cells {
    Code least;
    Code greatest;
    int shift;
    uint32_t window;
    const uint16_t* first_splitters;

    ORDO_HOST_INLINE uint32_t cell_of(Code code) const {
      return static_cast<uint32_t>((clamped(code, least, greatest) - least) >> shift);
    }
  };

  // The planner makes fewer than 2^16 buckets. The last splitter only ends the search.
  Cells cut_cells(uint16_t* first_splitters) const {
    const uint32_t last = distinct_ - 1;
    Cells cells{word_at(splitters_, 0), word_at(splitters_, larger(last, 1U) - 1), 0, 1,
                first_splitters};
    while ((cells.greatest - cells.least) >> cells.shift >> cell_bits != 0) ++cells.shift;
    const auto cell_of = [&](uint32_t splitter) {
      return cells.cell_of(word_at(splitters_, splitter));
    };
    for (uint32_t splitter = 0, first = 0; splitter < last; ++splitter) {
      if (cell_of(splitter) != cell_of(first)) first = splitter;
      cells.window = larger(cells.window, splitter - first + 2);
    }
    for (uint32_t splitter = 0, cell = 0; splitter < distinct_; ++splitter) {
      const auto first = static_cast<uint16_t>(smaller(splitter, distinct_ - cells.window));
      for (const uint32_t end = cell_of(splitter) + 1; cell < end; ++cell)
        first_splitters[cell] = first;
    }
    return cells;
  }

  // Writes the keys' codes, and their cells in place of their buckets.
  void find_cells(const Cells cells, const Bits* keys, int64_t count, Code* codes) const {
    const StablePartitioner self = *this;
    ORDO_VECTOR_LOOP
    for (int64_t i = 0; i < count; ++i) {
      const Code code = self.codec_.encode(word_at(keys, i));
      put_word(codes, i, code);
      put_word(self.bucket_of_, i, cells.cell_of(code));
    }
  }

  ORDO_HOST_INLINE static uint32_t take(uint32_t* counters, uint32_t bucket) {
    const uint32_t old = word_at(counters, bucket);
    put_word(counters, bucket, old + 1);
    return old;
  }

  // Fills targets_ for a key at `position`. The last splitter follows every key, so `bucket + 1` is
  // never out of range.
  void resolve_ties(int64_t position) const {
    uint32_t splitter = distinct_;
    uint32_t if_equal = 0;
    for (uint32_t bucket = parts_; bucket-- > 0;) {
      if (bucket + 1 == parts_ || buckets_[bucket + 1].code != buckets_[bucket].code) {
        --splitter;
        if_equal = bucket + 1;
      }
      if (buckets_[bucket].position >= position) if_equal = bucket;
      put_word(targets_, 2 * int64_t{splitter}, static_cast<uint16_t>(bucket));
      put_word(targets_, 2 * int64_t{splitter} + 1, static_cast<uint16_t>(if_equal));
    }
  }

  // Finds and counts the buckets of Count keys at a time, by interleaved searches without branches.
  // Returns the first key that is left over. Unless OftenTies, each bucket has a code of its own,
  // and a branch handles ties.
  template <int Count, bool OftenTies>
  ORDO_OUT_OF_LINE int64_t classify(const Cells cells, const Code* codes, int64_t first,
                                    int64_t end) const {
    const StablePartitioner self = *this;
    for (; first + Count <= end; first += Count) {
      size_t found[Count];
      ORDO_UNROLL
      for (int i = 0; i < Count; ++i)
        found[i] = cells.first_splitters[word_at(self.bucket_of_, first + i)];
      for (size_t left = cells.window; left > 1; left -= left / 2) {
        const size_t half = left / 2;
        const Code* const probes = self.splitters_ + half - 1;
        ORDO_UNROLL
        for (int i = 0; i < Count; ++i)
          found[i] +=
              half & (size_t{0} - size_t{word_at(probes, found[i]) < word_at(codes, first + i)});
      }
      ORDO_UNROLL
      for (int i = 0; i < Count; ++i) {
        auto bucket = static_cast<uint32_t>(found[i]);
        const bool is_equal = word_at(self.splitters_, bucket) == word_at(codes, first + i);
        if (OftenTies || __builtin_expect(is_equal, 0))
          bucket = word_at(self.targets_, 2 * int64_t{bucket} + (is_equal ? 1 : 0));
        put_word(self.bucket_of_, first + i, bucket);
        take(self.next_, bucket);
      }
    }
    return first;
  }

  Codec codec_;
  const HostBucket* buckets_;
  uint32_t parts_;
  uint32_t distinct_ = 0;
  Code* splitters_;  // only their distinct codes
  uint16_t* targets_;
  uint32_t* next_;
  uint32_t* bucket_of_;
};

}  // namespace ordo::ORDO_DETAIL
