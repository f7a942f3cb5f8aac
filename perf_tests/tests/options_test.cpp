#include "cases/options.hpp"

#include <gtest/gtest.h>

#include <set>

#include "tests/error_of.hpp"

namespace ordo_bench {
namespace {

std::string refusal(const std::vector<std::string>& arguments) {
  return error_of([&] { parse_options(arguments); });
}

TEST(Options, CombinesLists) {
  const auto cases =
      parse_options({"--operations=by_key", "--keys=u32,f64", "--shapes=2x3,4x5", "--layouts=left",
                     "--directions=descending", "--benchmark_out=x"})
          .at(0)
          .cases;
  ASSERT_EQ(cases.size(), 4U);
  EXPECT_EQ(full_name(cases[2].problem), "by_key/f64/2x3/random/left/descending");
}

TEST(Options, ReadsOrdosSettings) {
  const auto suites = parse_options(
      {"--contenders=rivals,ordo:merge:scratch=0:team_size=64:keys_per_lane=8:key_bits=16:graph",
       "--ordo-only"});
  const auto& contenders = suites.at(0).cases.at(0).contenders;
  ASSERT_EQ(contenders.size(), 1U);
  const OrdoSettings& settings = contenders[0].settings;
  EXPECT_EQ(settings.algorithm, Algorithm::merge);
  EXPECT_EQ(settings.scratch_limit, 0U);
  EXPECT_EQ(settings.team_size, 64);
  EXPECT_EQ(settings.keys_per_lane, 8);
  EXPECT_EQ(settings.key_bits, 16);
  EXPECT_TRUE(settings.graph);
}

std::vector<std::string> names_of(const std::vector<std::string>& arguments) {
  const auto suites = parse_options(arguments);
  std::vector<std::string> names;
  for (const Case& each : suites.at(0).cases) {
    names.push_back(short_name(each.problem));
  }
  return names;
}

TEST(Options, GivesRaggedShapesAndScatterIntegerKeys) {
  using Texts = std::vector<std::string>;
  EXPECT_EQ(names_of({"--operations=sort", "--shapes=2x3,stencil,power:70"}),
            (Texts{"sort f32 2x3", "sort u32 stencil", "sort u32 power:70"}));
  EXPECT_EQ(names_of({"--operations=scatter", "--shapes=1x3"}), Texts{"scatter u32 1x3"});
}

TEST(Options, ReadsTopKWhichDescendsUnlessTold) {
  const Problem top =
      parse_options({"--operations=top3", "--shapes=2x3"}).at(0).cases.at(0).problem;
  EXPECT_EQ(full_name(top), "top3/f32/2x3/random/right/descending");
  EXPECT_EQ(names_of({"--operations=top2", "--shapes=2x3", "--directions=ascending,descending"}),
            (std::vector<std::string>{"top2 f32 2x3 ascending", "top2 f32 2x3"}));
  EXPECT_TRUE(has(refusal({"--operations=top0"}), "the k of top0 is '0'"));
  EXPECT_TRUE(has(refusal({"--operations=top"}), "the k of top"));
  for (const char* wrong : {"--shapes=2x3", "--shapes=power:9", "--keys=f64"}) {
    EXPECT_TRUE(has(refusal({"--operations=top4", wrong}), "top-k takes only"));
  }
}

TEST(Options, ReadsBinsComparatorsAndTeams) {
  EXPECT_EQ(names_of({"--operations=bin", "--shapes=1x3"}).at(0), "bin u32 1x3");
  EXPECT_TRUE(has(refusal({"--operations=bin", "--shapes=2x3"}), "bin takes only"));
  const auto contenders = parse_contenders("ordo:comparator,ordo:team:team_size=64");
  EXPECT_TRUE(contenders.at(0).settings.comparator);
  EXPECT_TRUE(contenders.at(1).settings.team);
  EXPECT_TRUE(has(refusal({"--contenders=ordo:team:radix"}), "team combines only"));
}

TEST(Options, TakesAMatrixAsItIsOrTiled) {
  using Texts = std::vector<std::string>;
  const std::string matrix = "--distributions=" ORDO_BENCH_MATRIX;
  EXPECT_EQ(names_of({"--operations=sort", matrix}), Texts{"sort u32 matrix:13 arrow.mtx"});
  EXPECT_EQ(names_of({"--operations=sort", matrix, "--shapes=matrix:99,2x3"}),
            (Texts{"sort u32 matrix:99 arrow.mtx", "sort u32 2x3 arrow.mtx"}));
}

TEST(Options, RefusesWhatHasNoCall) {
  EXPECT_TRUE(has(refusal({"--shapes=stencil:9", "--keys=f32"}), "only u32 keys"));
  EXPECT_TRUE(has(refusal({"--shapes=matrix"}), "needs a .mtx file"));
  EXPECT_TRUE(has(refusal({"--shapes=power:0"}), "key count of power:0 is '0'"));
  EXPECT_TRUE(has(refusal({"--contenders=ordo:key_bits=65"}), "key_bits is '65'"));
  for (const char* wrong : {"--shapes=2x3", "--shapes=power:9"}) {
    EXPECT_TRUE(has(refusal({"--operations=scatter", wrong}), "scatter takes only"));
  }
  for (const char* wrong : {"--keys=u64", "--directions=descending"}) {
    EXPECT_TRUE(
        has(refusal({"--operations=scatter", "--shapes=1x3", wrong}), "scatter takes only"));
  }
}

TEST(Options, NamesWhatIsWrong) {
  EXPECT_TRUE(has(refusal({"--shape=2x3"}), "unknown argument '--shape=2x3'"));
  EXPECT_TRUE(has(refusal({"--shapes"}), "needs a comma-separated list"));
  EXPECT_TRUE(has(refusal({"--shapes=2"}), "not ROWSxLENGTH"));
  EXPECT_TRUE(has(refusal({"--shapes=2x0"}), "row length of 2x0 is '0'"));
  EXPECT_TRUE(has(refusal({"--shapes=1e3x8"}), "row count"));
  EXPECT_TRUE(has(refusal({"--keys=i8"}), "choose from f32, f64, u32, u64"));
  EXPECT_TRUE(has(refusal({"--keys=f32", "--keys=f64"}), "twice"));
  EXPECT_TRUE(has(refusal({"--keys=f32", "--distributions=a.npy"}), "keeps its own type"));
  EXPECT_TRUE(has(refusal({"--contenders=ordo:quick"}), "unknown setting 'quick'"));
  EXPECT_TRUE(has(refusal({"--contenders=copy:graph"}), "only ordo"));
  EXPECT_TRUE(has(refusal({"--suite=rows", "--keys=f64"}), "does not combine"));
  EXPECT_TRUE(has(refusal({"--suite=row"}), "unknown suite 'row'"));
}

TEST(Options, GivesThePlainSuiteItsSizes) {
  EXPECT_FALSE(parse_mode({"--suite=host"}).plain);
  EXPECT_EQ(parse_mode({"--suite=plain", "--shapes=1x5,1x70"}).plain->sizes,
            (std::vector<int>{5, 70}));
  EXPECT_TRUE(has(refusal({"--suite=plain", "--shapes=2x3"}), "takes shapes 1xKEYS"));
  EXPECT_TRUE(has(refusal({"--suite=plain", "--keys=f64"}), "does not combine"));
  EXPECT_TRUE(has(refusal({"--suite=host,plain"}), "other suites"));
}

TEST(Options, GivesTheCallsSuiteItsSizes) {
  EXPECT_FALSE(parse_mode({"--suite=plain"}).calls);
  EXPECT_TRUE(parse_options({"--suite=calls"}).empty());
  const Mode usual = parse_mode({"--suite=calls"});
  EXPECT_FALSE(usual.plain);
  EXPECT_FALSE(usual.calls->ordo_only);
  EXPECT_EQ(usual.calls->sizes_or({9}), std::vector<int>{9});
  const Mode narrow = parse_mode({"--suite=calls", "--shapes=1x5,1x70", "--ordo-only"});
  EXPECT_TRUE(narrow.calls->ordo_only);
  EXPECT_EQ(narrow.calls->sizes_or({9}), (std::vector<int>{5, 70}));
  EXPECT_TRUE(has(refusal({"--suite=calls", "--shapes=mesh"}), "takes shapes 1xKEYS"));
  EXPECT_TRUE(has(refusal({"--suite=calls", "--contenders=ordo"}), "with --suite=calls"));
  EXPECT_TRUE(has(refusal({"--suite=gpu,calls"}), "the suite calls does not combine"));
  EXPECT_TRUE(has(refusal({"--suite=calls,plain"}), "other suites"));
}

TEST(Suites, DrawTheirLengthsFromTheSeed) {
  const auto lengths = [](const std::string& seed) {
    std::set<std::int64_t> all;
    const auto suites = parse_options({"--suite=drawn_sweep", seed});
    for (const Case& each : suites.front().cases) {
      all.insert(each.problem.shape.length);
    }
    return all;
  };
  EXPECT_EQ(lengths("--seed=7").size(), 60U);
  EXPECT_EQ(lengths("--seed=7"), lengths("--seed=7"));
  EXPECT_NE(lengths("--seed=7"), lengths("--seed=8"));
  EXPECT_TRUE(has(refusal({"--suite=drawn_sweep", "--seed=x"}), "--seed"));
  EXPECT_TRUE(has(refusal({"--seed=7"}), "needs --suite"));
}

TEST(Suites, HaveUniqueNamesAndSupportedProblems) {
  for (const Suite& suite : parse_options({"--suite=quick,gpu,host"})) {
    std::set<std::string> names;
    for (const Case& each : suite.cases) {
      EXPECT_NO_THROW(require_supported(each.problem));
      for (const Contender& contender : each.contenders) {
        const std::string name = full_name(each.problem) + "/" + contender.name;
        EXPECT_TRUE(names.insert(name).second) << name;
      }
    }
  }
}

}  // namespace
}  // namespace ordo_bench
