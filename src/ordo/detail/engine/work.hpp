// A call that has been planned, and needs only memory to run.
//
// Every call ends up as a Work. Some are made of others: a sort along an axis is many sorts of
// rows, and a scatter is an argsort and one more launch. A Work refers to its device, but copies
// what it needs of the call's Description.
#pragma once

#include <functional>
#include <memory>
#include <ordo/detail/engine/description.hpp>
#include <ordo/detail/plan/plan.hpp>

namespace ordo::ORDO_DETAIL {

class Work {
 public:
  size_t least_bytes = 0;   // with less workspace it cannot run
  size_t wanted_bytes = 0;  // with more it is no faster

  Work() = default;
  Work(const Work&) = delete;
  Work& operator=(const Work&) = delete;
  virtual ~Work() = default;

  // Both take from least_bytes to wanted_bytes. A plan's workspace sizes need not be set.
  virtual Plan plan(size_t bytes) const = 0;
  virtual void run(char* memory, size_t bytes) const = 0;
};

// Null if there is nothing to do.
using WorkPointer = std::unique_ptr<const Work>;

// Plans a call like one that has been checked, but on other arrays.
using Planner = std::function<WorkPointer(const Description&)>;

// The method and the device must outlive the planner.
template <class Method, class Device>
Planner planner_of(const Method& method, const Device& device) {
  return [&method, &device](const Description& call) { return method.plan(call, device); };
}

// The same call on as many other arrays, of rank 2.
inline Description on_rows(Description call, const Array* arrays) {
  call.arrays = arrays;
  call.axis = 1;
  return call;
}

// The same call on other arrays.
inline Description on_arrays(Description call, const ArrayList& arrays) {
  call.arrays = arrays.data();
  call.count = static_cast<int>(arrays.size());
  return call;
}

// A Work whose launches one of the schedules of plan/ has chosen.
template <class Device, class Schedule>
class ScheduledWork : public Work {
 public:
  template <class... Arguments>
  explicit ScheduledWork(const Device& device, Arguments&&... arguments)
      : device_(device), schedule_(std::forward<Arguments>(arguments)...) {
    least_bytes = schedule_.least_bytes();
    wanted_bytes = schedule_.wanted_bytes();
  }

  Plan plan(size_t bytes) const override { return schedule_.plan(bytes); }

 protected:
  const Device& device_;
  Schedule schedule_;
};

}  // namespace ordo::ORDO_DETAIL
