// LSD radix sort, for long rows of integers that are known to have few bits, and for the longest
// rows of 32-bit keys with a payload. It is Onesweep (Adinets and Merrill, "Onesweep: A Faster
// Least Significant Digit Radix Sort for GPUs"):
//
//   clear -> count all digits (count.hpp) -> one launch for each digit (pass.hpp)
//
// The lowest digit goes first, and each pass is stable, so the result is sorted and stable. It runs
// only on a GPU.
#pragma once

#include <ordo/detail/kernels/clear.hpp>
#include <ordo/detail/kernels/lsd_radix/count.hpp>
#include <ordo/detail/kernels/lsd_radix/pass.hpp>
#include <ordo/detail/tile/backup.hpp>

namespace ordo::ORDO_DETAIL {

// If `lengths` is not null, it has the number of keys in each row: the job's length, or 0.
template <class Payload, class Device, class Codec>
void lsd_radix_sort(const Device& device, const Job& job, const Codec& codec,
                    const LsdRadixShape& shape, Arena arena, const uint32_t* lengths) {
  const LsdRadixMemory memory(arena, job.rows, shape);
  Segments rows = Segments::whole_rows(job.length);
  rows.ends = lengths;
  DigitArrays from{job.source.keys,
                   Payload::has_values ? job.sink.original_values : job.source.positions};
  const DigitArrays sink{job.sink.keys, Payload::has_values ? job.sink.values : job.sink.indices};
  if constexpr (!Payload::has_values) {
    if (shape.copies) {
      copy_rows<typename Codec::Bits>(device, job, from.keys, memory.buffers[0].keys);
      from.keys = memory.buffers[0].keys;
    }
  }

  clear_words(device, "ordo::radix::clear", memory.cleared, memory.cleared_words);
  const DigitStarts starts{memory.starts, shape.passes, shape.radix(), rows.row_length};
  CountDigitsKernel<Codec> count{
      rows, from.keys, codec, starts, static_cast<uint32_t>(shape.counting_teams), {}};
  for (int pass = 0; pass < shape.passes; ++pass) count.digits[pass] = shape.digit(pass);
  device.launch("ordo::radix::count_digits",
                {job.rows * shape.counting_teams, shape.team_size, count.scratch_bytes()}, count);

  for (int pass = 0; pass < shape.passes; ++pass) {
    const DigitArrays& to = pass + 1 == shape.passes ? sink : memory.buffers[pass % 2];
    device.launch("ordo::radix::digit_pass",
                  {job.rows * shape.tiles(), shape.team_size, shape.scratch_bytes()},
                  DigitPassKernel<Codec, Payload>{rows, from, to, codec, shape.digit(pass), pass,
                                                  static_cast<uint32_t>(shape.tiles()),
                                                  static_cast<uint32_t>(shape.tiles_ahead), starts,
                                                  memory.board, memory.tickets + pass});
    from = to;
  }
}

}  // namespace ordo::ORDO_DETAIL
