// A sort whose keys come down to one number each: by a projection, or by packing the parts of a
// short tuple. The numbers are sorted as any plain keys are, and then the call's arrays follow.
//
// Rows that fit a team go through the comparing network instead, if they are very short or if there
// is too little workspace. Where the numbers and their order would take a call beyond the bound on
// memory, they lie in the second buffer of their own sort.
#pragma once

#include <ordo/detail/engine/operands.hpp>
#include <ordo/detail/kernels/compare/sort.hpp>
#include <ordo/detail/plan/compared.hpp>
#include <ordo/detail/plan/second_buffer.hpp>
#include <ordo/detail/tile/project.hpp>

namespace ordo::ORDO_DETAIL {

// Traits are those of SortByOrdering.
template <class Traits, class Device>
class ProjectedSort : public Work {
  using Ordering = typename Traits::Ordering;
  using Compared = typename Ordering::Compared;
  using Number = NumberFor<Compared>;
  using Codec = CodecOf<Number, true>;
  using Compare = Comparison<Ordering, true, false>;
  // If nothing moves but one array of keys, they travel as the numbers' values.
  using Payload =
      std::conditional_t<Traits::is_keys_alone, ValuesOf<typename Ordering::Key>, Positions>;
  // Plain keys with zipped values are their own numbers.
  static constexpr bool projects = Ordering::has_projection || !is_key<Compared>;

 public:
  ProjectedSort(const Description& call, const Ordering& ordering, const Device& device)
      : call_(call, ordering, true), device_(device) {
    if (!Traits::is_segmented && call.policy.algorithm == Algorithm::automatic) {
      network_ = fitting_network(call_.problem.length, sizeof(typename Compare::Item),
                                 budget_for(call.policy, device.limits()));
    }
    if (!network_) least_bytes = bytes_for(1, false);
    if constexpr (Traits::operation != Operation::top_k) {
      if (least_bytes > bound() && call_.problem.rows == 1) {
        share_second_buffer();
        least_bytes = bytes_for(1, false);
      }
    }
    if (!needs_network())
      wanted_bytes =
          bytes_for(larger<int64_t>(fitting_rows(most_workspace(call_.problem)), 1), true);
  }

  Plan plan(size_t bytes) const override {
    const int64_t rows = batch(bytes);
    if (rows == 0) return network_plan(*network_);
    Plan plan = plan_of_batch(rows, bytes);
    const int64_t rest = call_.problem.rows % rows;
    plan.launches = plan.launches * (call_.problem.rows / rows) +
                    (rest > 0 ? plan_of_batch(rest, bytes).launches : 0);
    return plan;
  }

  void run(char* memory, size_t bytes) const override {
    if (const int64_t each = batch(bytes)) {
      for_batches(call_.problem.rows, each,
                  [&](int64_t first, int64_t rows) { run_batch(first, rows, memory, bytes); });
    } else if constexpr (!Traits::is_segmented) {
      sort_by_network<Traits::moves>(device_, Compare{call_.ordering}, call_.problem.rows,
                                     {call_.problem.length, call_.kept}, *network_, call_.outputs);
    }
  }

 private:
  // Up to this length, the network's one launch beats the passes of the other way.
  static constexpr int64_t longest_network_row = 32;
  // Smaller batches than this leave a GPU idle.
  static constexpr int64_t least_batch_keys = int64_t{1} << 19;

  bool needs_network() const { return network_ && call_.problem.length <= longest_network_row; }

  int64_t fitting_rows(size_t bytes) const {
    return rows_that_fit(call_.problem.rows, bytes,
                         [&](int64_t rows) { return bytes_for(rows, true); });
  }

  // The rows of each batch, or 0 for the network.
  int64_t batch(size_t bytes) const {
    if (needs_network()) return 0;
    const int64_t rows = fitting_rows(bytes);
    const bool is_small = rows < call_.problem.rows &&
                          rows * call_.problem.length < least_batch_keys && bytes < wanted_bytes;
    return network_ && is_small ? 0 : larger<int64_t>(rows, 1);
  }

  // Whether the sort writes the call's indices itself, because nothing else is to move.
  bool is_argsort() const { return call_.outputs.moves.empty(); }
  bool reorders() const { return !Payload::has_values && !is_argsort(); }

  // A key counts as no narrower than its code, and also as a value if it travels as one.
  size_t bound() const {
    Problem counted = call_.problem;
    if (Payload::has_values) counted.sizes.value = sizeof(typename Ordering::Key);
    counted.sizes.key = larger(counted.sizes.key, sizeof(typename Codec::Code));
    return most_workspace(counted);
  }

  // Moves the numbers there, and then the order if that was not enough.
  void share_second_buffer() {
    shares_buffer_ = true;
    const Problem sorted = numbers_of(0, 1, lay_out(nullptr, 1)).problem;
    std::optional<SecondBuffer> buffer;
    if constexpr (Traits::is_segmented) {
      const int64_t segments = call_.segmented.segments;
      buffer = second_buffer(sorted, segments, {sorted, segments, call_.policy, device_.limits()});
    } else {
      constexpr auto choose = Traits::has_policy ? choose_shape : automatic_gpu_shape;
      buffer = second_buffer(sorted, {sorted, call_.policy, device_.limits(), choose});
    }
    if (!buffer) return;
    if (projects) numbers_at_ = buffer->keys;
    Arena arrays;
    call_.outputs.buffers(arrays, 1, call_.kept);
    if (reorders() && bytes_for(1, false) > bound() && arrays.bytes_needed() <= buffer->positions)
      order_at_ = buffer->positions;
  }

  // The workspace, while the numbers are sorted and while the arrays follow. What lies within the
  // sort's own memory is left out:
  //   | order | numbers | the sort's own |
  //   | order | the arrays' buffers      |
  struct Memory {
    Strided order;
    Arena after_order;
    Strided numbers;
    size_t bytes;  // before the sort's own
  };

  // Without a `start` it only measures.
  Memory lay_out(char* start, int64_t rows) const {
    const int64_t length = call_.problem.length;
    const size_t position = position_bytes(length);
    Arena arena(start);
    Strided order = arena.rows(rows, call_.kept, reorders() && !order_at_ ? position : 0);
    const Arena after_order = arena;
    Strided numbers = arena.rows(rows, length, projects && !numbers_at_ ? sizeof(Number) : 0);
    const size_t bytes = arena.bytes_needed();
    const auto shared = [&](size_t offset, size_t width) {
      Arena own(start == nullptr ? nullptr : start + bytes);
      own.take(offset);
      return own.rows(1, length, width);
    };
    if (order_at_) order = shared(*order_at_, position);
    if (numbers_at_) numbers = shared(*numbers_at_, sizeof(Number));
    return {order, after_order, numbers, bytes};
  }

  NumberSort numbers_of(int64_t first, int64_t rows, const Memory& memory) const {
    const Strided keys = call_.ordering.key_at.arrays[0].from_row(first);
    Job job{rows, call_.problem.length, {projects ? memory.numbers : keys, {}}, {}};
    Problem sorted{call_.problem.call, rows, job.length, {sizeof(Number), true}};
    sorted.writes_keys = Payload::has_values;
    sorted.shares_second_buffer = shares_buffer_;
    sorted.keys_are_strided = job.source.keys.runs_across_rows(rows);
    if constexpr (Payload::has_values) {
      job.sink = {memory.numbers, {}, keys, {}, keys};
      sorted.sizes.value = keys.width;
      sorted.value_word_bytes = value_word_bytes<Payload>;
      sorted.payload_is_strided = keys.runs_across_rows(rows);
    } else {
      job.sink.indices = is_argsort() ? call_.outputs.indices.from_row(first) : memory.order;
      sorted.index_bytes = job.sink.indices.width;
      sorted.payload_is_strided = job.sink.indices.runs_across_rows(rows);
    }
    sorted.key_bits = digit_bits<Codec, Payload>(PartsOf<Compared>::bits, call_.key_bits);
    // A packed tuple's code has the direction in it already.
    const bool is_descending = is_key<Compared> && call_.ordering.is_descending;
    return {sorted,          job,       call_.policy, is_signed_key<Number>, is_descending,
            call_.segmented, call_.kept};
  }

  WorkPointer sort_of(int64_t first, int64_t rows, const Memory& memory) const {
    return Traits::Family::template plan_numbers<Codec, Payload, Traits::has_policy>(
        numbers_of(first, rows, memory), device_);
  }

  size_t bytes_for(int64_t rows, bool is_fastest) const {
    Memory memory = lay_out(nullptr, rows);
    const WorkPointer sort = sort_of(0, rows, memory);
    if (reorders()) call_.outputs.buffers(memory.after_order, rows, call_.kept);
    return larger(memory.bytes + (is_fastest ? sort->wanted_bytes : sort->least_bytes),
                  memory.after_order.bytes_needed());
  }

  Plan plan_of_batch(int64_t rows, size_t bytes) const {
    const Memory memory = lay_out(nullptr, rows);
    Plan plan = sort_of(0, rows, memory)->plan(bytes - memory.bytes);
    plan.launches += (projects ? 1 : 0) + (reorders() ? call_.outputs.launches() : 0);
    return plan;
  }

  void run_batch(int64_t first, int64_t rows, char* start, size_t bytes) const {
    const Memory memory = lay_out(start, rows);
    if constexpr (projects) {
      const FlatItems items{rows, call_.problem.length, false};
      device_.launch("ordo::project", items.launch(),
                     ProjectKernel<Ordering>{items, call_.ordering_from(first), memory.numbers});
    }
    sort_of(first, rows, memory)->run(start + memory.bytes, bytes - memory.bytes);
    if (reorders()) {
      reorder(device_, call_.outputs.from_row(first), rows, call_.kept,
              {memory.order, call_.segmented, true}, memory.after_order);
    }
  }

  Operands<Ordering> call_;
  const Device& device_;
  std::optional<NetworkShape> network_;
  bool shares_buffer_ = false;
  // Set for what lies within the sort's own memory.
  std::optional<size_t> numbers_at_;
  std::optional<size_t> order_at_;
};

}  // namespace ordo::ORDO_DETAIL
