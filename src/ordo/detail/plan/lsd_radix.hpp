// Plans the LSD radix sort (kernels/sample_sort/lsd_radix.hpp): a few stable partition passes,
// each by one digit.
#pragma once

#include <optional>
#include <ordo/detail/plan/problem.hpp>
#include <ordo/detail/plan/sample_sort.hpp>

namespace ordo::ORDO_DETAIL {

struct LsdRadixShape {
  int passes = 0;
  // Whether the input is first copied to the workspace. A pass cannot write the array that it
  // reads, which a lone pass would otherwise do.
  bool copies = false;
  PassShape pass;  // the first; its fan-out is the radix
  int bits = 0;

  // The passes share the bits as evenly as they can, since a pass's time grows with its radix.
  int digit_bits(int number) const { return divide_up(bits - number, passes); }

  int launches() const {
    return passes * pass.launches() + (copies ? (pass.sizes.value > 0 ? 2 : 1) : 0);
  }
};

// The buffers that all passes but the last write in turn, or that take the copy of the input.
// Positions are stored only if they are the payload.
struct LsdRadixMemory {
  PassMemory counts;
  Sink buffers[2];

  LsdRadixMemory(Arena& arena, int64_t rows, const LsdRadixShape& shape)
      : counts(arena, rows, shape.pass) {
    const ItemSizes& sizes = shape.pass.sizes;
    const int64_t length = shape.pass.segment_length;
    const bool has_positions = !shape.copies && sizes.has_positions && sizes.value == 0;
    for (int i = 0; i < (shape.copies ? 1 : smaller(shape.passes - 1, 2)); ++i) {
      buffers[i].keys = arena.rows(rows, length, sizes.key);
      buffers[i].indices = arena.rows(rows, length, has_positions ? sizeof(uint32_t) : 0);
      buffers[i].values = arena.rows(rows, length, sizes.value);
    }
  }
};

// The widest keys whose passes beat a sample sort: three of 8 bits, or two of 9. Keys alone have no
// room for the second buffer that three need.
inline constexpr int most_lsd_radix_bits = 24;

// Returns nothing where the sample sort should be used: for wide keys, and for a small job, whose
// time is that of its launches.
inline std::optional<LsdRadixShape> lsd_radix_shape(const Problem& problem, const Budget& budget) {
  const int team_size = largest_pass_team(true, problem.sizes, budget);
  const int64_t tile = int64_t{team_size} * lane_items;
  if (team_size == 0 || problem.length > longest_sample_sort_row || problem.length < 4 * tile ||
      problem.rows * problem.length < 64 * tile || problem.key_bits > most_lsd_radix_bits)
    return std::nullopt;
  const int widest = highest_bit(most_fan_out_per_thread * team_size);
  const int bits = larger(problem.key_bits, 1);
  const int passes = divide_up(bits, widest);
  const bool is_small =
      budget.is_automatic && leaves_idle(problem.rows * problem.length, budget.device);
  if (passes > (problem.sizes.has_positions && !is_small ? 3 : 2)) return std::nullopt;

  PassShape pass;
  pass.sizes = problem.sizes;
  pass.team_size = team_size;
  pass.segment_length = problem.length;
  pass.is_first = true;
  pass.fan_out = 1 << divide_up(bits, passes);
  pass.bucket_length = 2;  // so that every bucket is in use
  pass.chunking = plan_chunking(problem.rows, pass, budget);
  return LsdRadixShape{passes, passes == 1 && problem.writes_keys && problem.is_in_place, pass,
                       bits};
}

}  // namespace ordo::ORDO_DETAIL
