// Top-k of a row of any length, in memory that follows k.
//
// A selection from a whole row needs memory in proportion to the row: a little for a small k, and
// all of an argsort's for a large one. If that is too much, the row is cut into even pieces. The
// first k of each piece are put behind the first k so far, and the first k of those 2k are kept.
// Earlier keys stay ahead of later ones, so ties fall as they would in the whole row.
#pragma once

#include <ordo/detail/engine/numbers.hpp>
#include <ordo/detail/kernels/select/output.hpp>
#include <vector>

namespace ordo::ORDO_DETAIL {

// The least workspace is about this much, and room for 32 k keys with their positions.
inline constexpr size_t small_selection_bytes = size_t{1} << 20;
// The host gains nothing from longer pieces than fit this.
inline constexpr size_t large_host_selection_bytes = size_t{32} << 20;

template <class Device>
class SelectionInPieces : public Work {
 public:
  // `whole` selects from whole rows, and is used whenever its memory is there.
  SelectionInPieces(const Description& call, const Device& device, Planner planner,
                    WorkPointer whole)
      : call_(call),
        arrays_(call.begin(), call.end()),
        device_(device),
        planner_(std::move(planner)),
        whole_(std::move(whole)),
        length_(row_length(arrays_[0])),
        k_(kept_keys(call)) {
    // The arrays are the keys, as many top keys, and the indices.
    size_t small = small_selection_bytes + 32 * k_ * sizeof(int64_t);
    for (size_t i = 0, parts = arrays_.size() / 2; i < parts; ++i) {
      keys_.push_back(rows_of(arrays_[i]));
      top_keys_.push_back(rows_of(arrays_[parts + i]));
      small += 32 * k_ * arrays_[i].width;
    }

    least_bytes = whole_->least_bytes;
    wanted_bytes = whole_->wanted_bytes;
    if (whole_->least_bytes <= small || !can_cut(2)) return;
    least_bytes = smaller(least_bytes, bytes_for(pieces_for(small)));
    const DeviceLimits limits = device.limits();
    const size_t large =
        larger(least_bytes, limits.is_host() ? large_host_selection_bytes : limits.pool_bytes);
    if (whole_->least_bytes > large)
      wanted_bytes = larger(least_bytes, bytes_for(pieces_for(large)));
  }

  Plan plan(size_t bytes) const override {
    if (whole_->least_bytes <= bytes) return whole_->plan(bytes);
    const size_t rest = bytes - lay_out(Arena()).bytes;
    // The first step gives the shape. Each selection is followed by one launch to renumber.
    Plan total;
    for_steps(pieces_for(bytes), [&](const Work& step, int64_t times) {
      const Plan plan = step.plan(rest);
      const size_t launches = total.launches + (plan.launches + 1) * times * row_count(arrays_[0]);
      const size_t scratch_bytes = larger(total.scratch_bytes, plan.scratch_bytes);
      if (total.launches == 0) total = plan;
      total.launches = launches;
      total.scratch_bytes = scratch_bytes;
    });
    return total;
  }

  void run(char* memory, size_t bytes) const override {
    if (whole_->least_bytes <= bytes) return whole_->run(memory, bytes);
    const int64_t pieces = pieces_for(bytes);
    for (int64_t row = 0; row < row_count(arrays_[0]); ++row)
      select_row(row, pieces, memory, bytes);
  }

 private:
  // One array for each View of the keys.
  using Keys = std::vector<Strided>;

  static Keys from_place(Keys keys, int64_t row, int64_t column) {
    for (Strided& part : keys) part = part.from_row(row).from_item(column);
    return keys;
  }

  // Two buffers, or sides, of 2k keys with their positions in the row. A selection from one side
  // fills the first half of the other.
  //
  //   side      | best k so far | first k of the piece |
  //   1 - side  | new best k    |                      |
  struct BestSoFar {
    Keys keys[2];
    Strided positions[2];
    Strided chosen;    // the indices that a selection writes
    size_t bytes = 0;  // a selection has the workspace behind these
  };

  BestSoFar lay_out(Arena arena) const {
    BestSoFar kept;
    for (const int side : {0, 1}) {
      for (const Strided& part : keys_)
        kept.keys[side].push_back(arena.rows(1, 2 * k_, part.width));
      kept.positions[side] = arena.rows(1, 2 * k_, sizeof(int64_t));
    }
    kept.chosen = arena.rows(1, k_, position_bytes(length_));
    kept.bytes = arena.bytes_needed();
    return kept;
  }

  // With shorter pieces, the 2k kept would take as much memory as the piece, and as much time.
  bool can_cut(int64_t pieces) const { return length_ / pieces >= larger<int64_t>(8 * k_, 4096); }

  // Plans the same call on one row of other arrays.
  WorkPointer step_on(const Keys& from, int64_t length, const Keys& to,
                      const Strided& indices) const {
    ArrayList arrays = arrays_;
    for (size_t i = 0; i < from.size(); ++i) {
      redirect(arrays[i], from[i], 1, length);
      redirect(arrays[from.size() + i], to[i], 1, k_);
    }
    redirect(arrays.back(), indices, 1, k_);
    arrays.back().base = indices.base;
    return planner_(on_rows(call_, arrays.data()));
  }

  // Calls f(step, how often it runs for one row) for each kind of step. The first
  // `length_ % pieces` pieces are one key longer than the others.
  template <class F>
  void for_steps(int64_t pieces, const F& f) const {
    const BestSoFar kept = lay_out(Arena::nowhere());
    const int64_t longer = length_ % pieces;
    f(*step_on(keys_, length_ / pieces, kept.keys[0], kept.chosen), pieces - longer);
    if (longer > 0) f(*step_on(keys_, length_ / pieces + 1, kept.keys[0], kept.chosen), longer);
    f(*step_on(kept.keys[0], 2 * k_, kept.keys[1], kept.chosen), pieces - 1);
  }

  size_t bytes_for(int64_t pieces) const {
    size_t bytes = 0;
    for_steps(pieces, [&](const Work& step, int64_t /*times*/) {
      bytes = larger(bytes, step.least_bytes);
    });
    return lay_out(Arena()).bytes + bytes;
  }

  // The least power of two that fits, or else the greatest that is allowed.
  int64_t pieces_for(size_t bytes) const {
    int64_t pieces = 2;
    while (bytes_for(pieces) > bytes && can_cut(2 * pieces)) pieces *= 2;
    return pieces;
  }

  void select_row(int64_t row, int64_t pieces, char* memory, size_t bytes) const {
    const BestSoFar kept = lay_out(Arena(memory));
    const auto select = [&](const Keys& from, int64_t length, const Keys& to) {
      step_on(from, length, to, kept.chosen)->run(memory + kept.bytes, bytes - kept.bytes);
    };
    const auto renumber = [&](const Strided& table, int64_t offset, const Strided& out) {
      launch_threads(device_, "ordo::top_k::renumber", k_,
                     RenumberKernel{k_, kept.chosen, table, offset, out});
    };
    int side = 0;
    for (int64_t piece = 0, start = 0; piece < pieces; ++piece) {
      const int64_t length = length_ / pieces + (piece < length_ % pieces ? 1 : 0);
      const int64_t place = piece == 0 ? 0 : k_;
      select(from_place(keys_, row, start), length, from_place(kept.keys[side], 0, place));
      renumber({}, start, kept.positions[side].from_item(place));
      start += length;
      if (piece == 0) continue;
      // The last selection writes the call's own outputs.
      const bool is_last = piece + 1 == pieces;
      select(kept.keys[side], 2 * k_,
             is_last ? from_place(top_keys_, row, 0) : kept.keys[1 - side]);
      renumber(kept.positions[side], 0,
               is_last ? rows_of(arrays_.back()).from_row(row) : kept.positions[1 - side]);
      side = 1 - side;
    }
  }

  Description call_;
  ArrayList arrays_;
  const Device& device_;
  Planner planner_;
  WorkPointer whole_;
  int64_t length_;
  int64_t k_;
  Keys keys_;
  Keys top_keys_;
};

// Wraps the Method of any top-k on rows.
template <class Method>
struct InPiecesIfLong : Method {
  template <class Device>
  WorkPointer plan(const Description& call, const Device& device) const {
    WorkPointer whole = Method::plan(call, device);
    if (whole == nullptr || whole->least_bytes <= small_selection_bytes) return whole;
    return WorkPointer(new SelectionInPieces<Device>(
        call, device, planner_of<Method>(*this, device), std::move(whole)));
  }
};

}  // namespace ordo::ORDO_DETAIL
