#include "calls/race.hpp"

#include <stdexcept>

#include "cases/case.hpp"
#include "run/measure.hpp"

namespace ordo_bench::calls {
namespace {

constexpr std::size_t reference = 1;

std::int64_t count_differences(const Device& device, const Ints& first, const Ints& second) {
  std::int64_t differences = 0;
  Kokkos::parallel_reduce(
      "ordo_bench::compare", each_of(device, first.size()),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t & sum) { sum += first(i) != second(i) ? 1 : 0; },
      differences);
  return differences;
}

}  // namespace

Ints Race::in_place(const Ints& input) {
  outputs_.push_back({allocate<int>(*device_, input.size()), input, {}});
  return outputs_.back().work;
}

void Race::restore(const Side& side) const {
  for (const Output& output : outputs_) {
    if (output.initial.size() > 0) {
      Kokkos::deep_copy(device_->space(), output.work, output.initial);
    } else {
      device_->poison(output.work.data(), output.work.size() * sizeof(int));
    }
  }
  side.restore();
}

Result Race::play(const Side& side, bool is_timed) const {
  Result result;
  if (is_timed) {
    const Trial trial{[&] { restore(side); }, side.call, side.paced_by_host};
    result = time_trial(*device_, trial, usual_slow_us, std::nullopt);
  } else {
    restore(side);
    side.call();
  }
  side.finish();
  result.text = side.label;
  result.counters = side.counters;
  return result;
}

void Race::require_expected(const Side& side) const {
  for (std::size_t i = 0; i < (side.stable ? outputs_.size() : 1); ++i) {
    const auto wrong = count_differences(*device_, outputs_[i].work, outputs_[i].expected);
    if (wrong > 0) {
      throw std::runtime_error("wrong output: " + std::to_string(wrong) + " items of array " +
                               std::to_string(i + 1) + " differ from the first rival's");
    }
  }
}

std::vector<Result> Race::run(std::size_t count) {
  std::vector<Result> results(count, play(sides_.at(reference), reference < count));
  for (Output& output : outputs_) {
    output.expected = allocate<int>(*device_, output.work.size());
    Kokkos::deep_copy(device_->space(), output.expected, output.work);
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (i == reference) {
      continue;
    }
    try {
      results[i] = play(sides_.at(i), true);
      require_expected(sides_[i]);
    } catch (const std::exception& error) {
      results[i].status = Status::failed;
      results[i].text = error.what();
    }
  }
  return results;
}

}  // namespace ordo_bench::calls
