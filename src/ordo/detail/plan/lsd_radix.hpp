// Plans the LSD radix sort (kernels/lsd_radix/sort.hpp): when it is used, its digits and tiles, its
// scratch and its workspace.
#pragma once

#include <optional>
#include <ordo/detail/plan/problem.hpp>
#include <ordo/detail/plan/sampling.hpp>

namespace ordo::ORDO_DETAIL {

inline constexpr int most_digit_passes = 4;

// No sort relies on a KeyBits option that declares more.
inline constexpr int most_trusted_key_bits = 32;

// A wider digit would leave a tile too few keys of each value to fill memory sectors.
inline constexpr int most_digit_bits = 9;

// Two such teams fill a multiprocessor's registers, at 64 for each thread, or 80 for wide keys.
constexpr int most_digit_threads(size_t key_bytes) { return key_bytes <= 4 ? 512 : 384; }

// The look-back has 31 bits for a column, which may lie in the padding of the last tile.
inline constexpr int64_t longest_lsd_radix_row = (int64_t{1} << 31) - (1 << 16);

// The bits of a code that one pass sorts by.
struct Digit {
  int shift = 0;
  uint32_t mask = 0;

  template <class Code>
  ORDO_FUNCTION uint32_t of(Code code) const {
    return static_cast<uint32_t>(code) >> shift & mask;
  }
};

// The scratch of DigitPassKernel. The tile follows, as a StableOrder has it.
struct alignas(16) DigitPassHeader {
  uint32_t partials[most_warps];
  // For each value of the digit, a key's output column minus its slot in the ordered tile.
  uint32_t shifts[1 << most_digit_bits];
  uint32_t ticket;
};

inline size_t digit_pass_scratch(int team_size, int radix) {
  return sizeof(DigitPassHeader) + stable_order_bytes(team_size, radix);
}

struct LsdRadixShape {
  ItemSizes sizes;
  int64_t length = 0;
  int bits = 0;  // at least one for each pass
  int passes = 0;
  // Whether the keys are first copied to the workspace. A pass cannot write the array that it
  // reads, which a lone pass would otherwise do.
  bool copies = false;
  int team_size = 0;
  int counting_teams = 0;  // for each row
  int tiles_ahead = 0;     // how far ahead of its own tile a team prefetches

  // The passes share the bits as evenly as they can, since a pass's time grows with its radix. No
  // digit is wider than the one before.
  Digit digit(int pass) const {
    return {bits / passes * pass + smaller(pass, bits % passes),
            (1U << divide_up(bits - pass, passes)) - 1};
  }

  int radix() const { return static_cast<int>(digit(0).mask) + 1; }
  int64_t tiles() const { return divide_up<int64_t>(length, int64_t{team_size} * lane_items); }
  size_t scratch_bytes() const { return digit_pass_scratch(team_size, radix()); }
  int launches() const { return 2 + passes + (copies ? 1 : 0); }
};

// Keys and what moves with them: their values, or else their positions.
struct DigitArrays {
  Strided keys;
  Strided payload;
  // Whether each key and its payload make one 64-bit word. They then take one store, and a tile's
  // pieces of output are twice as long, so that fewer of their memory sectors are partly written.
  bool are_paired = false;
};

struct LsdRadixMemory {
  // These three lie together, and must start as zeros.
  uint64_t* board = nullptr;    // for each tile, a word for every two values (lookback.hpp)
  uint32_t* starts = nullptr;   // for each row, pass and value (count.hpp)
  uint32_t* tickets = nullptr;  // for each pass
  uint32_t* cleared;
  int64_t cleared_words;
  // All passes but the last write these in turn. The first also takes the copy of the keys.
  DigitArrays buffers[2];

  LsdRadixMemory(Arena& arena, int64_t rows, const LsdRadixShape& shape) {
    const int64_t board_words = rows * shape.tiles() * shape.radix();
    const int64_t start_words = rows * shape.passes * shape.radix();
    cleared_words = board_words + start_words + shape.passes;
    cleared = arena.counters(cleared_words);
    if (cleared != nullptr) {
      board = reinterpret_cast<uint64_t*>(cleared);
      starts = cleared + board_words;
      tickets = starts + start_words;
    }

    const ItemSizes& sizes = shape.sizes;
    if (shape.copies) buffers[0].keys = arena.rows(rows, shape.length, sizes.key);
    const size_t payload = sizes.value > 0 ? sizes.value : sizes.has_positions ? 4 : 0;
    for (int i = 0; i < smaller(shape.passes - 1, sizes.has_positions ? 2 : 1); ++i) {
      if (sizes.key == 4 && payload == 4) {
        Strided keys = arena.rows(rows, shape.length, 8);
        keys.width = 4;
        buffers[i] = {keys, keys.exists() ? keys.from_byte(4) : keys, true};
      } else {
        buffers[i] = {arena.rows(rows, shape.length, sizes.key),
                      arena.rows(rows, shape.length, payload)};
      }
    }
  }
};

// A plan does not know the size of the cache, but on the GPUs measured it holds about this many
// keys.
inline bool outgrows_cache(int64_t keys, const DeviceLimits& device) {
  return keys >= lane_items * device.threads;
}

// Whether so many passes beat a sample sort.
inline bool digits_pay(int passes, const Problem& problem, const Budget& budget) {
  const ItemSizes& sizes = problem.sizes;
  const DeviceLimits& device = budget.device;
  if (passes <= 2) return true;
  // Keys alone have no room for a second buffer.
  if (passes > most_digit_passes || !sizes.has_positions) return false;
  // A huge row needs so many buckets that a sample sort loses to any passes that move pairs.
  // With floats it must restore zeros and NaNs too, and loses sooner.
  const int64_t huge = (sizes.restores_keys ? 1024 : 1440) * device.threads;
  if (sizes.key == 4 && sizes.value <= 4 && problem.length > huge) return true;
  // Positions get there far sooner: beyond one pass, a sample sort must count and scatter them
  // twice.
  if (passes > 3)
    return sizes.value == 0 && problem.length > larger<int64_t>(32 * device.threads, 1 << 20);
  // Values end in an array of their own, which the widest digits write in short pieces. That costs
  // most beyond the cache, and values that cannot be paired with their keys pay it in every pass.
  const int64_t keys = problem.rows * problem.length;
  if (sizes.value > 0 && problem.key_bits > 24 &&
      outgrows_cache(sizes.value > 4 ? keys : keys / 4, device))
    return false;
  // A sample sort takes a short row in a single pass, though it must then fetch the values.
  const int64_t weight = sizes.value > 0 ? problem.length * 3 / 2 : problem.length;
  return !budget.is_automatic || !leaves_idle(weight, device);
}

// Returns nothing where the sample sort should be used: for wide keys, and for a small job, whose
// time is that of its launches.
inline std::optional<LsdRadixShape> lsd_radix_shape(const Problem& problem, const Budget& budget) {
  const DeviceLimits& device = budget.device;
  const auto widest_digit = [](int size) {
    return smaller(highest_bit(most_fan_out_per_thread * size), int{most_digit_bits});
  };
  const int most = most_digit_threads(problem.sizes.key);
  const int largest = budget.largest_team(
      smaller(budget.preferred_team_size(most), most),
      [&](int size) { return digit_pass_scratch(size, 1 << widest_digit(size)); });
  const int usual = smaller(largest, int{usual_team_size});
  const int64_t tile = int64_t{usual} * lane_items;
  const int64_t keys = problem.rows * problem.length;
  if (device.is_host() || largest == 0 || problem.length > longest_lsd_radix_row ||
      problem.length < 4 * tile || keys < 64 * tile)
    return std::nullopt;

  LsdRadixShape shape{problem.sizes, problem.length, larger(problem.key_bits, 2)};
  shape.passes = divide_up(shape.bits, widest_digit(largest));
  if (!digits_pay(shape.passes, problem, budget)) return std::nullopt;
  if (shape.passes == 1 && problem.writes_keys && problem.is_in_place) {
    // A second pass costs no more than a copy of both keys and values, and halves the digit.
    shape.copies = problem.sizes.value == 0;
    shape.passes = shape.copies ? 1 : 2;
  }

  // Each piece that a tile writes ends in partly written memory sectors. Once the keys outgrow the
  // cache those cost a read each, so wide digits then need the largest tiles.
  const bool is_large = outgrows_cache(keys, device);
  const bool is_wide = shape.radix() > (is_large ? usual / 4 : usual);
  shape.team_size = budget.team_size > 0 || is_wide ? largest : usual;
  const int64_t resident = divide_up<int64_t>(device.threads * most / 1024, shape.team_size);
  shape.counting_teams =
      static_cast<int>(smaller(divide_up(resident, problem.rows), shape.tiles()));
  shape.tiles_ahead = is_large ? static_cast<int>(resident / 4) : 0;
  return shape;
}

}  // namespace ordo::ORDO_DETAIL
