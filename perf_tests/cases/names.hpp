// The spellings of enumerations, shared by the command line and the reports.
#pragma once

#include <array>
#include <cstddef>
#include <stdexcept>
#include <string>

namespace ordo_bench {

template <class Value>
struct Named {
  const char* name;
  Value value;
};

template <class Value, std::size_t count>
using Names = std::array<Named<Value>, count>;

template <class Value, std::size_t count>
std::string list_names(const Names<Value, count>& names) {
  std::string list;
  for (const auto& entry : names) {
    list += list.empty() ? "" : ", ";
    list += entry.name;
  }
  return list;
}

/// `what` says what `text` should have been, for the error.
template <class Value, std::size_t count>
Value parse_name(const Names<Value, count>& names, const std::string& text,
                 const std::string& what) {
  for (const auto& entry : names) {
    if (text == entry.name) {
      return entry.value;
    }
  }
  throw std::invalid_argument("unknown " + what + " '" + text + "'; choose from " +
                              list_names(names));
}

template <class Value, std::size_t count>
std::string name_in(const Names<Value, count>& names, Value value) {
  for (const auto& entry : names) {
    if (value == entry.value) {
      return entry.name;
    }
  }
  throw std::logic_error("a value is missing from the names " + list_names(names));
}

}  // namespace ordo_bench
