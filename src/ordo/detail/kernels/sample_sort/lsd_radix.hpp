// LSD radix sort, for integer keys that are known to have few bits. It runs the sample sort's
// stable partition passes (stable_partition.hpp) with a digit of the code as the bucket, and needs
// no sample and no base case. The lowest digit goes first, and each pass is stable, so the result
// is sorted and stable.
#pragma once

#include <ordo/detail/kernels/sample_sort/partition_launcher.hpp>
#include <ordo/detail/plan/lsd_radix.hpp>

namespace ordo::ORDO_DETAIL {

// If `lengths` is not null, it has the number of keys in each row, up to the job's length.
template <class Payload, class Device, class Codec>
void lsd_radix_sort(const Device& device, const Job& job, const Codec& codec,
                    const LsdRadixShape& shape, Arena arena, const uint32_t* lengths) {
  const LsdRadixMemory memory(arena, job.rows, shape);
  Segments rows = Segments::whole_rows(job.length);
  rows.ends = lengths;
  Source source = job.source;
  Strided values = job.sink.original_values;
  if (shape.copies) {
    source.keys = memory.buffers[0].keys;
    values = memory.buffers[0].values;
    copy_rows<typename Codec::Bits>(device, job, job.source.keys, source.keys);
    if constexpr (Payload::has_values)
      copy_rows<typename Payload::Word>(device, job, job.sink.original_values, values);
  }
  PassShape pass = shape.pass;
  int shift = 0;
  for (int number = 0; number < shape.passes; ++number) {
    pass.fan_out = 1 << shape.digit_bits(number);
    Sink sink = number + 1 == shape.passes ? job.sink : memory.buffers[number % 2];
    sink.original_values = values;
    const PartitionLauncher<Device, Codec> step{device, codec, rows,         job.rows,
                                                source, pass,  memory.counts};
    step.template partition_stably<Payload>(sink, {shift, static_cast<uint32_t>(pass.fan_out - 1)});
    shift += shape.digit_bits(number);
    source = {sink.keys, sink.indices};
    values = sink.values;
  }
}

}  // namespace ordo::ORDO_DETAIL
