#include "support/backend.hpp"

#include <sstream>

#include "support/tool_events.hpp"

namespace ordo::test {

std::vector<Signature> Backend::signatures(Form form) const {
  std::vector<Signature> all;
  for (const auto& entry : handlers_) {
    if (entry.first.form == form) all.push_back(entry.first);
  }
  return all;
}

std::function<void()> Backend::capture(const std::function<void()>& /*queue*/) {
  throw std::logic_error("this backend has no graphs");
}

std::vector<LaunchRecord> Backend::launches_of(const std::function<void()>& queue) {
  std::vector<LaunchRecord> launches;
  for (const std::string& label : tool_events_of(queue).launches) launches.push_back({label});
  return launches;
}

Backend::Handler Backend::handler(const Signature& signature) const {
  const auto found = handlers_.find(signature);
  if (found != handlers_.end()) return found->second;
  std::ostringstream message;
  message << "no file in support/instances compiles " << signature << " for this backend";
  throw std::logic_error(message.str());
}

Call call_without_data(const Signature& signature, int64_t rows, int64_t length,
                       const Policy& policy) {
  const auto array_at = [&](std::uintptr_t address) {
    return Array{reinterpret_cast<char*>(address), rows, length};
  };
  Call call{signature, array_at(uint64_t{1} << 56), array_at(uint64_t{2} << 56), ascending, policy};
  if (signature.form == Form::segments) call.offsets = {array_at(uint64_t{3} << 56).data, 1, 2};
  return call;
}

}  // namespace ordo::test
