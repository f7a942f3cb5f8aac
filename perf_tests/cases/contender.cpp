#include "cases/contender.hpp"

#include <algorithm>
#include <limits>

#include "cases/names.hpp"
#include "cases/text.hpp"

namespace ordo_bench {
namespace {

// The rivals that tend to win come first, so that the others can be cut short.
constexpr Names<Method, 20> method_names{{
    {"ordo", Method::ordo},
    {"copy", Method::copy},
    {"cub_radix", Method::cub_radix},
    {"cub_packed_radix", Method::cub_packed_radix},
    {"cub_merge", Method::cub_merge},
    {"cub_segmented", Method::cub_segmented},
    {"cub_segmented_radix", Method::cub_segmented_radix},
    {"cub_top_k", Method::cub_top_k},
    {"rocprim_radix", Method::rocprim_radix},
    {"rocprim_segmented", Method::rocprim_segmented},
    {"onedpl", Method::onedpl},
    {"vqsort", Method::vqsort},
    {"kokkos_kernels", Method::kokkos_kernels},
    {"shell_sort", Method::shell_sort},
    {"parallel_mode", Method::parallel_mode},
    {"std_sort", Method::std_sort},
    {"std_stable_sort", Method::std_stable_sort},
    {"kokkos_sort", Method::kokkos_sort},
    {"sort_team", Method::sort_team},
    {"bin_sort", Method::bin_sort},
}};

void apply_setting(const std::string& setting, OrdoSettings& settings) {
  constexpr int most = std::numeric_limits<int>::max();
  const std::string value = setting.substr(setting.find('=') + 1);
  if (setting == "bitonic") {
    settings.algorithm = Algorithm::bitonic;
  } else if (setting == "merge") {
    settings.algorithm = Algorithm::merge;
  } else if (setting == "radix") {
    settings.algorithm = Algorithm::radix;
  } else if (setting == "graph") {
    settings.graph = true;
  } else if (setting == "pool") {
    settings.pool = true;
  } else if (setting == "comparator") {
    settings.comparator = true;
  } else if (setting == "gather") {
    settings.gather = true;
  } else if (setting == "team") {
    settings.team = true;
  } else if (starts_with(setting, "scratch=")) {
    settings.scratch_limit = static_cast<std::size_t>(parse_integer(value, "scratch", 0, most));
  } else if (starts_with(setting, "team_size=")) {
    settings.team_size = static_cast<int>(parse_integer(value, "team_size", 1, most));
  } else if (starts_with(setting, "keys_per_lane=")) {
    settings.keys_per_lane = static_cast<int>(parse_integer(value, "keys_per_lane", 1, most));
  } else if (starts_with(setting, "key_bits=")) {
    settings.key_bits = static_cast<int>(parse_integer(value, "key_bits", 0, 64));
  } else if (starts_with(setting, "tuning=") && !value.empty()) {
    settings.tuning_file = value;
  } else if (starts_with(setting, "threads=")) {
    settings.threads = static_cast<int>(parse_integer(value, "threads", 1, most));
  } else {
    throw std::invalid_argument("unknown setting '" + setting +
                                "' of ordo; choose from bitonic, merge, radix, scratch=BYTES, "
                                "team_size=N, keys_per_lane=N, key_bits=N, threads=N, tuning=FILE, "
                                "graph, pool, comparator, gather, team");
  }
}

Contender parse_contender(const std::string& text) {
  const auto parts = split(text, ':');
  Contender contender{text, parse_name(method_names, parts[0], "contender"), {}, false};
  const bool sets_threads_of_copy =
      contender.method == Method::copy && parts.size() == 2 && starts_with(parts[1], "threads=");
  if (contender.method != Method::ordo && parts.size() > 1 && !sets_threads_of_copy) {
    throw std::invalid_argument("the contender '" + text +
                                "' has settings, but only ordo takes any");
  }
  for (std::size_t i = 1; i < parts.size(); ++i) {
    apply_setting(parts[i], contender.settings);
  }
  const OrdoSettings& settings = contender.settings;
  if (settings.team && (settings.comparator || settings.pool || settings.keys_per_lane ||
                        settings.threads || settings.algorithm != Algorithm::automatic)) {
    throw std::invalid_argument("the contender '" + text +
                                "': team combines only with scratch, team_size and graph");
  }
  if (settings.pool && (settings.graph || settings.threads)) {
    throw std::invalid_argument("the contender '" + text +
                                "': pool combines with neither graph nor threads");
  }
  return contender;
}

}  // namespace

std::vector<Contender> parse_contenders(const std::string& list) {
  std::vector<Contender> contenders;
  const auto add = [&](const Contender& contender) {
    const auto same =
        std::find_if(contenders.begin(), contenders.end(),
                     [&](const Contender& other) { return other.name == contender.name; });
    if (same == contenders.end()) {
      contenders.push_back(contender);
    } else {
      same->implied = same->implied && contender.implied;
    }
  };
  for (const auto& text : split(list, ',')) {
    if (text != "rivals") {
      add(parse_contender(text));
      continue;
    }
    for (const auto& entry : method_names) {
      const Contender contender{entry.name, entry.value, {}, true};
      if (contender.is_rival()) {
        add(contender);
      }
    }
  }
  return contenders;
}

}  // namespace ordo_bench
