// permute, gather and invert_permutation on the host. Each class is a kernel for HostWork
// (engine/host_work.hpp). The engine has checked the indices.
#pragma once

#include <ordo/detail/host/items.hpp>
#include <ordo/detail/layout/tensor.hpp>
#include <ordo/detail/plan/host_kernel.hpp>
#include <ordo/detail/plan/reorder.hpp>

namespace ordo::ORDO_DETAIL {

// Appends the moves that take the rows of one View to those of another, with the same extents but
// for the first. A move has the longest pieces that are contiguous in both: a whole row of a
// LayoutRight View, or one entry of a LayoutLeft one.
inline void add_moves(const Array& from, const Array& to, std::vector<Move>& moves) {
  if (from.rank == 1) return moves.push_back({rows_of(from), rows_of(to)});
  std::vector<Tensor> pair{tensor_of(from, 0), tensor_of(to, 0)};
  fold_dimensions(pair);
  const bool is_contiguous = pair[0].count > 0 && pair[0].others[0].stride == from.width &&
                             pair[1].others[0].stride == from.width;
  const bool joins = is_contiguous && pair[0].others[0].extent <= INT32_MAX / from.width;
  const int joined = joins ? static_cast<int>(pair[0].others[0].extent) : 1;
  for (int64_t piece = 0; piece < pair[0].rows(); piece += joined) {
    const auto pieces_of = [&](const Tensor& tensor) {
      return Strided{tensor.row(piece), 0, tensor.along.stride, joined * tensor.width};
    };
    moves.push_back({pieces_of(pair[0]), pieces_of(pair[1])});
  }
}

// The first `count` items of each move follow the indices.
class IndexedMoves : public HostKernel {
 public:
  IndexedMoves(const Integers& indices, int64_t count, std::vector<Move> moves)
      : indices_(indices), count_(count), moves_(std::move(moves)) {
    for (const Move& move : moves_) {
      widest_ = larger<int64_t>(widest_, move.to.width);
      weight_ += weighted_items(count, move.to.width);
    }
  }

 protected:
  int64_t move_count() const { return static_cast<int64_t>(moves_.size()); }

  Integers indices_;
  int64_t count_;
  std::vector<Move> moves_;
  int64_t widest_ = 0;
  int64_t weight_ = 0;
};

class HostPermute : public IndexedMoves {
 public:
  static constexpr const char* label = "ordo::permute";

  // The least workspace has `word_bytes` for each index.
  HostPermute(const Integers& indices, int64_t count, std::vector<Move> moves, int word_bytes)
      : IndexedMoves(indices, count, std::move(moves)) {
    if (fits_a_thread()) return;
    // Slices of this many bytes read whole cache lines.
    const int64_t enough = larger<int64_t>(512, (int64_t{32} << 20) / count);
    least_bytes = Arena::bytes_for(count * smaller<int64_t>(word_bytes, widest_));
    wanted_bytes = Arena::bytes_for(count * smaller(enough, widest_));
  }

  void run(const HostThreads& threads, char* memory, size_t bytes) const {
    if (fits_a_thread()) {
      const auto permute_one = [&](int /*thread*/, int64_t move, char* mine) {
        permute_items({}, indices_, count_, moves_[move].to, mine, thread_memory_bytes);
      };
      return threads.share(nullptr, threads_for(threads.count, weight_), move_count(), permute_one);
    }
    for (const Move& move : moves_)
      permute_items(threads, indices_, count_, move.to, memory, bytes);
  }

 private:
  // Then each thread takes whole moves, through its own memory.
  bool fits_a_thread() const {
    return static_cast<size_t>(count_ * widest_) <= thread_memory_bytes;
  }
};

class HostGather : public IndexedMoves {
 public:
  static constexpr const char* label = "ordo::gather";

  using IndexedMoves::IndexedMoves;

  // The threads share the items of every move, or the moves if those are many and short.
  void run(const HostThreads& threads, char* /*memory*/, size_t /*bytes*/) const {
    const int parts = threads_for_gather(threads.count, weight_, count_ * widest_);
    const auto gather = [&](int64_t move, int64_t moves_end, int64_t first, int64_t end) {
      for (; move < moves_end; ++move)
        gather_items(indices_, moves_[move].from, moves_[move].to, first, end);
    };
    const bool shares_moves = count_ < 1024 * parts && move_count() >= parts;
    threads.share_range(parts, shares_moves ? move_count() : count_,
                        [&](int /*part*/, int64_t first, int64_t end) {
                          if (shares_moves) return gather(first, end, 0, count_);
                          gather(0, move_count(), first, end);
                        });
  }
};

// Threads that write at random within a small array take its cache lines from each other all the
// time, and are slower than one.
inline int threads_for_random_writes(const HostThreads& threads, int64_t count) {
  return count < int64_t{1} << 22 ? 1 : threads_for(threads.count, count);
}

class HostInvert : public HostKernel {
 public:
  static constexpr const char* label = "ordo::invert_permutation";

  HostInvert(const Integers& indices, int64_t count, const Strided& inverse)
      : indices_(indices), count_(count), inverse_(inverse) {}

  void run(const HostThreads& threads, char* /*memory*/, size_t /*bytes*/) const {
    threads.share_range(
        threads_for_random_writes(threads, count_), count_,
        [&](int /*part*/, int64_t first, int64_t end) {
          with_host_word(inverse_.width, [&](auto zero) {
            using Word = decltype(zero);
            visit_indices(indices_, first, end, [inverse = inverse_](int64_t i, int64_t index) {
              store(inverse.at(0, index), static_cast<Word>(i + inverse.base));
            });
          });
        });
  }

 private:
  Integers indices_;
  int64_t count_;
  Strided inverse_;
};

// The least number below `count` that `count` indices lack, or `count` if they are a permutation.
// `marks` has a byte for each. Threads that mark one byte all write the same value.
inline int64_t first_missing(const HostThreads& threads, const Integers& indices, int64_t count,
                             char* marks) {
  const int parts = threads_for_random_writes(threads, count);
  threads.share_range(parts, count, [=](int /*part*/, int64_t first, int64_t end) {
    memset(marks + first, 0, end - first);
  });
  threads.share_range(parts, count, [&](int /*part*/, int64_t first, int64_t end) {
    visit_indices(indices, first, end, [marks](int64_t /*i*/, int64_t index) {
      __atomic_store_n(marks + index, 1, __ATOMIC_RELAXED);
    });
  });
  const void* const unmarked = memchr(marks, 0, count);
  return unmarked == nullptr ? count : static_cast<const char*>(unmarked) - marks;
}

}  // namespace ordo::ORDO_DETAIL
