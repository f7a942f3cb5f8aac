// The benchmark's only use of Ordo, through the public calls on Views of the problem's layout.
#pragma once

#include <ordo/ordo.hpp>
#include <sstream>
#include <string>

#include "contenders/ordo/prepare.hpp"

namespace ordo_bench {

inline ordo::Policy make_policy(const OrdoSettings& settings) {
  ordo::Policy policy;
  if (settings.algorithm == Algorithm::bitonic) {
    policy.algorithm = ordo::Algorithm::bitonic;
  } else if (settings.algorithm == Algorithm::merge) {
    policy.algorithm = ordo::Algorithm::merge;
  } else if (settings.algorithm == Algorithm::radix) {
    policy.algorithm = ordo::Algorithm::radix;
  }
  policy.scratch_limit = settings.scratch_limit.value_or(policy.scratch_limit);
  policy.team_size = settings.team_size.value_or(policy.team_size);
  policy.keys_per_lane = settings.keys_per_lane.value_or(policy.keys_per_lane);
  return policy;
}

inline std::string algorithm_name(ordo::Algorithm algorithm) {
  std::ostringstream name;
  name << algorithm;
  return name.str();
}

template <class Sort, class... Views>
Call bind_ordo(const Job& job, const OrdoSettings& settings, Sort sort, const Views&... views) {
  const ExecutionSpace space = job.device->space();
  const ordo::Direction direction = job.problem.descending() ? ordo::descending : ordo::ascending;
  const ordo::Policy policy = make_policy(settings);
  ordo::Plan plan;
  try {
    // With a workspace that may grow, the plan asks for all the memory that it can use.
    plan = ordo::plan(sort, space, views..., direction, policy, ordo::Workspace<MemorySpace>());
  } catch (const ordo::Error& error) {
    // Bitonic alone may refuse a row for its length.
    if (settings.algorithm != Algorithm::bitonic) {
      throw;
    }
    throw Skip(error.what());
  }
  const ordo::Workspace<MemorySpace> workspace(
      job.device->buffer(Buffer::temporary, plan.workspace_bytes), plan.workspace_bytes);

  const Arrays work = job.work;
  Call call;
  call.queue = [=] {
    sort(space, views..., direction, policy, workspace);
    return work;
  };
  call.block = [=] {
    sort(views..., direction, policy, workspace);
    return work;
  };
  call.promise.orders_zeros = job.problem.operation == Operation::sort;
  call.promise.keeps_keys = job.problem.operation == Operation::argsort;
  call.writes_indices = job.problem.operation == Operation::argsort;
  call.label = algorithm_name(plan.algorithm);
  call.counters = {{"launches", static_cast<double>(plan.launches)},
                   {"scratch_bytes", static_cast<double>(plan.scratch_bytes)},
                   {"workspace_bytes", static_cast<double>(plan.workspace_bytes)}};
  return call;
}

template <class Item, class ViewLayout>
auto view_of(Item* data, const Shape& shape) {
  return Kokkos::View<Item**, ViewLayout, MemorySpace>(data, static_cast<std::size_t>(shape.rows),
                                                       static_cast<std::size_t>(shape.length));
}

template <class Key, class ViewLayout>
Call prepare_in_layout(const Job& job, const OrdoSettings& settings) {
  const auto keys = view_of<Key, ViewLayout>(static_cast<Key*>(job.work.keys), job.problem.shape);
  if (job.problem.operation == Operation::sort) {
    return bind_ordo(job, settings, ordo::sort_rows, keys);
  }
  const auto values = view_of<std::int32_t, ViewLayout>(job.work.values, job.problem.shape);
  return job.problem.operation == Operation::argsort
             ? bind_ordo(job, settings, ordo::argsort_rows, keys, values)
             : bind_ordo(job, settings, ordo::sort_rows_by_key, keys, values);
}

template <class Key>
Call prepare_ordo(const Job& job, const OrdoSettings& settings) {
  return job.problem.layout == Layout::right
             ? prepare_in_layout<Key, Kokkos::LayoutRight>(job, settings)
             : prepare_in_layout<Key, Kokkos::LayoutLeft>(job, settings);
}

}  // namespace ordo_bench
