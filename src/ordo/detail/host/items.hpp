// The host's loops that move items of any width by indices. permute, gather and scatter are made of
// them, and so is the last step of a sort that has found only an order. The indices are trusted.
#pragma once

#include <ordo/detail/backend/threads.hpp>
#include <ordo/detail/host/integers.hpp>

namespace ordo::ORDO_DETAIL {

// A copier is called as copy(target, source), with the numbers of two items.
template <size_t Width>
struct DenseCopier {
  char* to;
  const char* from;

  ORDO_HOST_INLINE void operator()(int64_t target, int64_t source) const {
    memcpy(to + target * Width, from + source * Width, Width);
  }
};

// For items of Piece to 2 * Piece bytes: it copies the first piece and the last, which may overlap.
// With a Piece of 0 it calls memcpy, which pays only for long items.
template <size_t Piece>
struct StridedCopier {
  Strided to;
  Strided from;

  ORDO_HOST_INLINE void operator()(int64_t target, int64_t source) const {
    char* const out = to.at(0, target);
    const char* const in = from.at(0, source);
    memcpy(out, in, Piece == 0 ? to.width : Piece);
    if constexpr (Piece > 1) memcpy(out + to.width - Piece, in + to.width - Piece, Piece);
  }
};

inline bool are_dense(const Strided& from, const Strided& to) {
  return from.column_stride == to.width && to.column_stride == to.width;
}

// Calls f with the fastest copier from the first row of `from` to that of `to`.
template <class F>
ORDO_HOST_INLINE void with_copier(const Strided& from, const Strided& to, const F& f) {
  if (are_dense(from, to) && to.width == 4) return f(DenseCopier<4>{to.data, from.data});
  if (are_dense(from, to) && to.width == 8) return f(DenseCopier<8>{to.data, from.data});
  if (to.width == 1) return f(StridedCopier<1>{to, from});
  if (to.width < 4) return f(StridedCopier<2>{to, from});
  if (to.width < 8) return f(StridedCopier<4>{to, from});
  if (to.width < 16) return f(StridedCopier<8>{to, from});
  if (to.width <= 32) return f(StridedCopier<16>{to, from});
  f(StridedCopier<0>{to, from});
}

// Calls visit(i, indices(i)) for each i from `first` to before `end`, in order. The visitor is
// taken by value, so that the compiler knows that its stores leave its own members alone.
template <class Word, class Visit>
ORDO_HOST_INLINE void visit_words(int64_t first, const Word* words, int64_t count, Visit visit) {
  ORDO_UNROLL_BY_4
  for (int64_t i = 0; i < count; ++i) visit(first + i, static_cast<int64_t>(word_at(words, i)));
}

template <class Visit>
void visit_indices(const Integers& indices, int64_t first, int64_t end, const Visit& visit) {
  for_integer_blocks(indices, first, end, [&](int64_t start, const auto* words, int64_t count) {
    visit_words(start, words, count, visit);
  });
}

// to(i) = from(indices(i)), for each i from `first` to before `end`.
ORDO_OUT_OF_LINE inline void gather_items(const Integers& indices, const Strided& from,
                                          const Strided& to, int64_t first, int64_t end) {
  with_copier(from, to, [&](auto copy) { visit_indices(indices, first, end, copy); });
}

// to(i) = from(i), for each i from `first` to before `end`.
ORDO_OUT_OF_LINE inline void copy_items(const Strided& from, const Strided& to, int64_t first,
                                        int64_t end) {
  if (are_dense(from, to)) {
    memcpy(to.at(0, first), from.at(0, first), (end - first) * to.width);
    return;
  }
  with_copier(from, to, [=](auto copy) {
    for (int64_t i = first; i < end; ++i) copy(i, i);
  });
}

// Items that cost as much to move as `count` items of this width, for threads_for.
inline int64_t weighted_items(int64_t count, int64_t width) { return count * (1 + width / 16); }

// The threads for a gather of `weight` items from arrays of `bytes` each. With random indices each
// thread reads most cache lines, so two or three lose to one whose own cache holds an array.
inline int threads_for_gather(int threads, int64_t weight, int64_t bytes) {
  const int parts = threads_for(threads, weight);
  return parts < 4 && bytes < int64_t{2} << 20 ? 1 : parts;
}

// Sets items(i) to the old items(indices(i)), for each i below `count`. The items are gathered into
// `spare` and copied back. If its `bytes` do not hold them all, that is done for one slice of every
// item at a time, so it needs one byte for each.
inline void permute_items(const HostThreads& threads, const Integers& indices, int64_t count,
                          const Strided& items, char* spare, size_t bytes) {
  int64_t room = items.width;
  if (static_cast<size_t>(count * room) > bytes) {
    room = static_cast<int64_t>(bytes) / count;
    if (room > 8) room -= room % 8;
  }
  for (int64_t byte = 0; byte < items.width; byte += room) {
    Strided slice = items.from_byte(byte);
    slice.width = smaller(room, items.width - byte);
    const Strided gathered{spare, 0, slice.width, slice.width};
    const int parts =
        threads_for_gather(threads.count, weighted_items(count, slice.width), count * slice.width);
    threads.share_range(parts, count, [&](int /*part*/, int64_t first, int64_t end) {
      gather_items(indices, slice, gathered, first, end);
    });
    threads.share_range(parts, count, [&](int /*part*/, int64_t first, int64_t end) {
      copy_items(gathered, slice, first, end);
    });
  }
}

}  // namespace ordo::ORDO_DETAIL
