#include "support/check.hpp"

#include <algorithm>
#include <numeric>
#include <sstream>

namespace ordo::test {
namespace {

void write_offsets(Image& image, const Offsets& offsets, const Call& call) {
  for (size_t i = 0; i < offsets.size(); ++i) {
    const int64_t offset = offsets[i] + call.index_base.base;
    std::memcpy(image.before(0, i), &offset, call.signature.offsets.bytes);
    std::memcpy(image.after(0, i), &offset, call.signature.offsets.bytes);
  }
}

// Over the same keys. No segment is longer than the longest was, so the same types hold them.
Offsets evenly_spaced(Offsets offsets) {
  const auto segments = static_cast<int64_t>(offsets.size()) - 1;
  for (int64_t i = 1; i < segments; ++i) {
    offsets[i] = offsets.front() + (offsets.back() - offsets.front()) * i / segments;
  }
  return offsets;
}

std::pair<int64_t, int64_t> sorted_columns(const Case& sample) {
  if (sample.signature.form != Form::segments) return {0, sample.length};
  if (sample.offsets.empty()) return {0, 0};
  return {sample.offsets.front(), sample.offsets.back()};
}

AnyWorkspace workspace_for(Backend& backend, Memory memory, const Plan& plan) {
  if (memory >= Memory::wanted || (backend.replays() && plan.workspace_bytes > 0)) {
    return backend.fixed_workspace(bytes_of(memory, plan));
  }
  return memory == Memory::growing ? backend.growing_workspace() : nullptr;
}

testing::AssertionResult run_and_compare(Backend& backend, const Trial& trial, Call call,
                                         Memory memory) {
  const Plan plan = backend.plan(call);
  call.workspace = workspace_for(backend, memory, plan);
  std::function<void()> run = [&] { backend.run(call); };
  if (backend.replays()) {
    call.blocks = false;
    trial.upload_other_data();
    run = backend.capture(run);
    run();
    trial.upload();
  }
  run();
  auto result = trial.is_sorted();
  if (!result) result << "\n  plan: " << plan;
  return result;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, Memory memory) {
  constexpr const char* names[] = {"no", "a growing", "the wanted", "the least",
                                   "a third of the wanted"};
  return out << names[static_cast<int>(memory)];
}

size_t bytes_of(Memory memory, const Plan& plan) {
  if (memory == Memory::least) return plan.min_workspace_bytes;
  if (memory == Memory::third) return std::max(plan.min_workspace_bytes, plan.workspace_bytes / 3);
  return plan.workspace_bytes;
}

Case make_case(const Signature& signature, int64_t rows, int64_t length, Distribution distribution,
               Direction direction) {
  return {signature, rows, length,
          make_keys(signature.key, distribution, rows, length, 1000003 * rows + length), direction};
}

Order reference_order(const Case& sample) {
  if (sample.signature.form != Form::segments) {
    return reference_order(sample.signature, sample.keys, sample.length, sample.direction);
  }
  Order order(sample.length);
  std::iota(order.begin(), order.end(), 0);
  for (size_t i = 1; i < sample.offsets.size(); ++i) {
    const int64_t begin = sample.offsets[i - 1];
    const Keys keys(sample.keys.begin() + begin, sample.keys.begin() + sample.offsets[i]);
    const Order within = reference_order(sample.signature, keys, keys.size(), sample.direction);
    for (size_t j = 0; j < within.size(); ++j) order[begin + j] = begin + within[j];
  }
  return order;
}

std::ostream& operator<<(std::ostream& out, const Case& sample) {
  if (sample.signature.form == Form::segments) {
    out << "offsets " << testing::PrintToString(sample.offsets) << ", " << sample.offset_placement
        << "; ";
  }
  return out << sample.signature << " on " << sample.rows << " x " << sample.length << ", "
             << (sample.direction == ascending ? "ascending" : "descending") << "; keys "
             << sample.key_placement << ", others " << sample.carried_placement << "; "
             << sample.memory << " workspace" << (sample.into ? "; into others" : "")
             << (sample.index_base > 0 ? "; from 1" : "");
}

std::string describe(const Policy& policy) {
  std::ostringstream out;
  out << policy.algorithm;
  if (policy.scratch_limit != all_scratch) out << ", scratch_limit " << policy.scratch_limit;
  if (policy.team_size != 0) out << ", team_size " << policy.team_size;
  if (policy.keys_per_lane != 0) out << ", keys_per_lane " << policy.keys_per_lane;
  return out.str();
}

Trial::Trial(Backend& backend, const Case& sample)
    : keys_(backend, "keys", sample.rows, sample.length, sample.signature.key.bytes,
            sample.key_placement),
      carried_(backend, sample.signature.has_indices() ? "indices" : "values", sample.rows,
               sample.length, sample.signature.carried.bytes, sample.carried_placement),
      offsets_(backend, "offsets", 1, sample.offsets.size(), sample.signature.offsets.bytes,
               sample.offset_placement),
      out_keys_(backend, "into keys", sample.rows, sample.length,
                sample.into ? sample.signature.key.bytes : 0, sample.into.value_or(Placement{})),
      out_values_(backend, "into values", sample.rows, sample.length,
                  sample.into ? sample.signature.carried.bytes : 0,
                  sample.into.value_or(Placement{})),
      call_{sample.signature,
            keys_.array(),
            carried_.array(),
            sample.direction,
            {},
            {},
            sample.blocks,
            sample.overfill,
            sample.key_bits,
            offsets_.array(),
            out_keys_.array(),
            out_values_.array(),
            sample.into.has_value(),
            {sample.index_base}} {
  load(sample);
}

void Trial::load(const Case& sample) {
  const Signature& signature = sample.signature;
  const int carried_bytes = signature.carried.bytes;
  const Order order = reference_order(sample);
  const auto [begin, end] = sorted_columns(sample);
  size_t segment = 0;
  for (int64_t row = 0; row < sample.rows; ++row) {
    for (int64_t column = 0; column < sample.length; ++column) {
      const bool is_sorted = column >= begin && column < end;
      const int64_t item = row * sample.length + column;
      const int64_t origin = row * sample.length + order[item];
      std::memcpy(keys_.before(row, column), &sample.keys[item], signature.key.bytes);
      std::memcpy(keys_.after(row, column),
                  &sample.keys[signature.writes_keys() && !sample.into ? origin : item],
                  signature.key.bytes);
      if (sample.into && is_sorted)
        std::memcpy(out_keys_.after(row, column), &sample.keys[origin], signature.key.bytes);
      if (signature.has_indices()) {
        int64_t index = order[item] + sample.index_base;
        if (is_sorted && signature.form == Form::segments) {
          while (sample.offsets[segment + 1] <= column) ++segment;
          index -= sample.offsets[segment];
        }
        const void* const expected =
            is_sorted ? static_cast<void*>(&index) : carried_.before(row, column);
        std::memcpy(carried_.after(row, column), expected, carried_bytes);
      } else if (signature.operation == Operation::by_key) {
        write_value(carried_.before(row, column), carried_bytes, item);
        write_value(carried_.after(row, column), carried_bytes, sample.into ? item : origin);
        if (sample.into && is_sorted)
          write_value(out_values_.after(row, column), carried_bytes, origin);
      }
    }
  }
  other_offsets_ = evenly_spaced(sample.offsets);
  write_offsets(offsets_, sample.offsets, call_);
  upload();
}

void Trial::load_offsets(const Offsets& offsets) {
  write_offsets(offsets_, offsets, call_);
  offsets_.upload();
}

Call Trial::call(const Policy& policy, const AnyWorkspace& workspace) const {
  Call call = call_;
  call.policy = policy;
  call.workspace = workspace;
  return call;
}

void Trial::upload() const {
  for (const Image* image : {&keys_, &carried_, &offsets_, &out_keys_, &out_values_})
    image->upload();
}

void Trial::upload_other_data() const {
  keys_.upload_inverted();
  carried_.upload_inverted();
  Image other = offsets_;  // shares its memory
  write_offsets(other, other_offsets_, call_);
  other.upload();
}

testing::AssertionResult Trial::is_sorted() const {
  auto result = keys_.is_as_after();
  for (const Image* image : {&carried_, &offsets_, &out_keys_, &out_values_}) {
    if (result) result = image->is_as_after();
  }
  return result;
}

testing::AssertionResult Trial::is_untouched() const {
  auto result = keys_.is_as_before();
  if (result) result = carried_.is_as_before();
  return result ? offsets_.is_as_before() : result;
}

testing::AssertionResult sorts(Backend& backend, const Case& sample,
                               const std::vector<Policy>& policies) {
  if (policies.empty()) return testing::AssertionFailure() << "no policy was given";
  const Trial trial(backend, sample);
  for (const Policy& policy : policies) {
    if (&policy != policies.data()) trial.upload();
    auto result = testing::AssertionFailure();
    try {
      result = run_and_compare(backend, trial, trial.call(policy), sample.memory);
    } catch (const std::exception& error) {
      result << "it throws: " << error.what();
    }
    if (!result) return result << "\n  case: " << sample << "\n  policy: " << describe(policy);
  }
  return testing::AssertionSuccess();
}

std::vector<Policy> every_algorithm() {
  return {Policy{},     forced_bitonic,      forced_merge, merge_without_scratch,
          forced_radix, radix_in_small_teams};
}

testing::AssertionResult sorts_under_every_algorithm(Backend& backend, const Case& sample) {
  std::vector<Policy> policies;
  for (const Policy& policy : every_algorithm()) {
    const bool may_refuse = policy.algorithm == Algorithm::bitonic && sample.length > 1024 &&
                            sample.signature.form != Form::segments;
    if (!may_refuse ||
        accepts(backend, call_without_data(sample.signature, sample.rows, sample.length, policy))) {
      policies.push_back(policy);
    }
  }
  return sorts(backend, sample, policies);
}

void write_value(char* to, int bytes, uint64_t item) {
  for (int first = 0; first < bytes; first += 4) {
    const auto word = static_cast<std::uint32_t>((item + 1) * 0x9e3779b1U + 0x01010101U * first);
    const std::uint32_t mixed = word ^ (word >> 16);
    std::memcpy(to + first, &mixed, std::min(4, bytes - first));
  }
}

bool accepts(Backend& backend, const Call& call) {
  return refusal_of([&] { backend.plan(call); }).empty();
}

std::string refusal_after(Backend& backend, const Case& sample,
                          const std::function<void(Call&)>& change) {
  const Trial trial(backend, sample);
  Call call = trial.call();
  change(call);
  std::string message = refusal_of([&] { backend.run(call); });
  EXPECT_EQ(refusal_of([&] { backend.plan(call); }), message);
  EXPECT_TRUE(trial.is_untouched());
  return message;
}

}  // namespace ordo::test
