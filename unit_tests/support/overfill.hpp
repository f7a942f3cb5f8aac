// Runs a radix sort with too few buckets, so that they outgrow the tiles that finish them. A
// planned shape does that to one bucket in 150 at most.
#pragma once

#include <limits>
#include <ordo/detail/engine/rows.hpp>
#include <stdexcept>

namespace ordo::test {

// The call must force radix, or be automatic on the host, on rows that need a partition pass,
// with a workspace for all its rows. With the greatest double for `tiles_per_bucket`, a grouping
// pass gets tiles so short that it cannot cut its segments at all.
template <class Key, class Payload, class Device>
void run_overfilled(const detail::SortNumbers<detail::RowsFamily, Key, Payload, true>& /*method*/,
                    const detail::Description& call, const Device& device,
                    double tiles_per_bucket) {
  using Codec = detail::CodecOf<Key, Payload::has_positions>;
  const detail::NumberSort sort = detail::number_sort_of<Codec, Payload>(call);
  const detail::Problem& problem = sort.problem;
  const detail::RowSchedule schedule(problem, call.policy, device.limits());
  if constexpr (detail::is_host_device<Device>) {
    if (const auto* planned = detail::as<detail::HostShape>(schedule.shape())) {
      // Here it takes a small sample: one bucket in 50 then outgrows a thread's buffers.
      detail::HostShape host = *planned;
      host.oversampling = 3;
      return device.with_threads([&](const detail::HostThreads& threads) {
        detail::HostCall overfilled = sort.host_call(threads, call.workspace->data);
        overfilled.shape = host;
        detail::run_on_host<detail::HostEntry::rows, Codec, Payload>(overfilled);
      });
    }
  }
  auto shape = *detail::as<detail::SampleSortShape>(schedule.shape());
  if (shape.passes.empty()) throw std::logic_error("these rows need no partition pass");

  detail::PassShape& pass = shape.passes.back();
  if (tiles_per_bucket == std::numeric_limits<double>::max()) {
    if (pass.is_grouping()) pass.grouping.tile = 32;
  } else {
    const double bucket_length = tiles_per_bucket * shape.base.capacity();
    pass.fan_out = static_cast<int>(static_cast<double>(pass.segment_length) / bucket_length);
    if (pass.fan_out < 2) throw std::logic_error("these rows are too short for two such buckets");
  }

  detail::Arena needed;
  const detail::SampleSortMemory memory(needed, problem.rows, problem.length, shape);
  const typename Device::Loan loan(device, needed.bytes_needed());
  detail::sample_sort<Payload>(device, sort.job, sort.codec<Codec>(), shape,
                               detail::Arena(loan.data()));
}

template <class OtherMethod, class Device>
void run_overfilled(const OtherMethod& /*method*/, const detail::Description& /*call*/,
                    const Device& /*device*/, double /*tiles_per_bucket*/) {
  throw std::logic_error("only rows and arrays can be overfilled");
}

}  // namespace ordo::test
