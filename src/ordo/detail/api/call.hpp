// What all calls share: the form f([exec,] views..., options...), and the step from it to a
// Request.
//
// A public call is an empty object. Its type derives from BasicCall, and says what is special to
// it:
//   name                    for messages
//   parameters              a Parameter for each of its Views
//   Options                 an OptionList
//   method<Call>(arguments) its Method; see engine/execute.hpp
//   ORDO_CALL_OPERATORS     with the names of its Views
#pragma once

#include <array>
#include <ordo/detail/api/order.hpp>
#include <ordo/detail/api/request.hpp>
#include <ordo/detail/api/view_like.hpp>
#include <ordo/detail/api/views.hpp>

namespace ordo::ORDO_DETAIL {

// The members that a call may leave out.
struct BasicCall {
  static constexpr int rank = 1;
  // This View gives the execution space if the caller does not.
  static constexpr size_t keys_at = 0;
  static constexpr bool repeats_last_parameter = false;
  static constexpr bool takes_range = false;  // two integers, among the options
  static constexpr Direction direction = ascending;

  // The call's own checks. They may assume that the Views fit their parameters.
  template <class Call, class... Arguments>
  static constexpr Mistake mistake = Mistake::none;
};

template <size_t Index, class... Types>
using Nth = std::tuple_element_t<Index, std::tuple<Types..., void, void>>;

// The type and the rank of a call's keys, which need not be there or be a View.
template <class Keys, class View = typename FirstView<Keys>::type,
          bool = Kokkos::is_view<View>::value>
struct KeyTraits {
  using Space = Kokkos::DefaultExecutionSpace;
  static constexpr int rank = 0;
};
template <class Keys, class View>
struct KeyTraits<Keys, View, true> {
  using Space = typename View::execution_space;
  static constexpr int rank = static_cast<int>(View::rank);
};

// What follows from a call and the types of its arguments.
template <class Call, class... Arguments>
struct CallTraits {
  using Options = typename Call::Options;
  using Keys = Nth<Call::keys_at, Arguments...>;

  template <class Kind>
  static constexpr bool has = Options::template count<Kind, Arguments...>() > 0;

  static constexpr bool repeats = Call::repeats_last_parameter;
  static constexpr size_t parameter_count = std::size(Call::parameters);
  // With an Axis, or on rows of a rank above 2, the keys give the rank of all Views.
  static constexpr bool has_any_rank =
      has<Axis> || (Options::template takes<Axis> && Call::rank == 2 && KeyTraits<Keys>::rank > 2);
  static constexpr int rank = has_any_rank ? KeyTraits<Keys>::rank : Call::rank;

  static constexpr Parameter parameter(size_t index) {
    Parameter given = Call::parameters[index < parameter_count ? index : parameter_count - 1];
    if (has<AnyInto> && given.access == Access::read_write) given.access = Access::read;
    if (given.rank == rank_of_slices) given.rank = has_any_rank ? rank_of_call : any_rank;
    return given;
  }

  using Outputs = OptionType<Options, AnyInto, Into<Zip<>>, Arguments...>;
  static constexpr Parameter out_keys{"out_keys", Role::out_keys, Access::write, Accepts::zip};
  static constexpr Parameter out_values{"out_values", Role::out_values, Access::write, Accepts::zip,
                                        parameter(Call::keys_at + 1).rank};

  static constexpr bool returns_count = !Call::takes_range && has<AnyInteger>;

  // Whether the argument at this index must first be turned into a View.
  template <class Argument>
  static constexpr bool stands_for_view(size_t index) {
    return (index < parameter_count || Call::repeats_last_parameter) && is_view_like<Argument>;
  }

  template <size_t Index, class Argument>
  static decltype(auto) view_of(const Argument& argument) {
    constexpr bool converts = stands_for_view<Argument>(Index);
    constexpr int wanted_rank = parameter(Index).rank == 2 ? 2 : Call::rank;
    return as_view<converts, wanted_rank>(Call::name, parameter(Index).name, argument);
  }

  template <size_t... Index>
  static constexpr bool has_view_likes(std::index_sequence<Index...> /*arguments*/) {
    return (... || stands_for_view<Arguments>(Index));
  }

  template <class Space, class Argument>
  static constexpr Mistake mistake_in(size_t index) {
    constexpr Mistake wrong_rank = has_any_rank ? Mistake::mixed_ranks
                                   : rank == 2  ? Mistake::not_rows
                                                : Mistake::not_an_array;
    if (index < parameter_count || (Call::repeats_last_parameter && is_views<Argument>))
      return mistake_in_views<Space>(Tag<Argument>{}, parameter(index), rank, wrong_rank);
    using Kind = typename Options::template KindHere<Argument>;
    if constexpr (std::is_same_v<Kind, AnyWorkspace>) {
      return unless(Kokkos::SpaceAccessibility<Space, typename Argument::memory_space>::accessible,
                    Mistake::unreachable_workspace);
    } else if constexpr (std::is_same_v<Kind, AnyInto>) {
      return first_of(
          {mistake_in_views<Space>(Tag<typename Argument::OutKeys>{}, out_keys, rank, wrong_rank),
           mistake_in_views<Space>(Tag<typename Argument::OutValues>{}, out_values, rank,
                                   wrong_rank)});
    } else if constexpr (std::is_same_v<Kind, AnyInteger>) {
      constexpr bool is_range = Options::template count<Kind, Arguments...>() == 2 && !has<Axis>;
      return Call::takes_range ? unless(is_range, Mistake::range) : Mistake::unknown_option;
    } else {
      return first_of(
          {unless(Options::template takes<Kind> && !is_views<Argument>, Mistake::unknown_option),
           unless(is_host_space<Space> || !is_function_pointer<Argument>,
                  Mistake::function_pointer)});
    }
  }

  template <class Space, size_t... Index>
  static constexpr Mistake first_mistake(std::index_sequence<Index...> /*arguments*/) {
    constexpr Mistake common = first_of(
        {unless(is_views<Nth<0, Arguments...>>, Mistake::first_argument),
         unless(sizeof...(Arguments) >= parameter_count, Mistake::too_few),
         mistake_in<Space, Arguments>(Index)...,
         unless(!Options::template has_repeats<Arguments...>(), Mistake::repeated_option)});
    if constexpr (common == Mistake::none) {
      return Call::template mistake<Call, Arguments...>;
    } else {
      return common;
    }
  }
};

// Takes in an argument if it is Views, a count or a Workspace. `index` counts the arguments that
// are Views, and `next` the arrays, of which these arguments have Given.
template <class Traits, size_t Given, class Space, class Method, size_t Count, class Argument>
void add_argument([[maybe_unused]] Request<Space, Method, Count>& request,
                  [[maybe_unused]] const Argument& argument, [[maybe_unused]] size_t& index,
                  [[maybe_unused]] size_t& next) {
  if constexpr (is_views<Argument>) {
    const Parameter parameter = Traits::parameter(index++);
    const int repeat = static_cast<int>(index) - static_cast<int>(Traits::parameter_count);
    int part = is_zip<Argument> ? 0 : Traits::repeats ? repeat : -1;
    Array* const arrays = request.arrays;
    const int base = request.settings.index_base;
    for_each_view(argument, [&](const auto& view) {
      Array& array = arrays[next++ % Given] = array_of(view, parameter, part++);
      if (parameter.accepts == Accepts::integers && parameter.role != Role::count)
        array.base = base;
    });
  } else if constexpr (is_index<Argument> && Traits::returns_count) {
    request.arrays[next++ % Given] = array_at<Argument>(
        &argument, {"count", Role::returned_count, Access::write, Accepts::integers});
    request.settings.waits = true;
  } else if constexpr (std::is_same_v<typename KindOf<Argument>::type, AnyWorkspace>) {
    request.settings.workspace = WorkspaceAccess::storage(argument);
    request.grow = &grow_storage<typename Argument::memory_space, Space>;
  }
}

// Puts the Views of an `into` from arrays[next] on.
template <class Views>
void add_outputs(const Views& views, const Parameter& parameter, Array* arrays, size_t& next) {
  int part = is_zip<Views> ? 0 : -1;
  for_each_view(views,
                [&](const auto& view) { arrays[next++] = array_of(view, parameter, part++); });
}

// Narrows the arrays to the range that the two integers among the arguments give.
template <size_t Count, class... Arguments>
void narrow(const char* call, Array (&arrays)[Count], const Arguments&... arguments) {
  int64_t ends[2] = {};
  int found = 0;
  const auto take = [&]([[maybe_unused]] const auto& argument) {
    if constexpr (is_index<std::decay_t<decltype(argument)>>)
      ends[found++] = static_cast<int64_t>(argument);
  };
  (take(arguments), ...);
  for (Array& array : arrays) {
    if (ends[0] < 0 || ends[0] > ends[1] || ends[1] > array.extents[0]) {
      refuse(call, "begin is " + std::to_string(ends[0]) + " and end is " +
                       std::to_string(ends[1]) + ", but " + shape_of(array) +
                       "; they need 0 <= begin <= end <= its length");
    }
    if (array.data != nullptr) array.data += ends[0] * array.strides[0];
    array.extents[0] = ends[1] - ends[0];
  }
}

template <class Exec, class Call, size_t... Index, class... Arguments>
auto describe_as_views(const Call& call, std::index_sequence<Index...> indices,
                       const Arguments&... arguments);

// Checks the types of the arguments, finds the options and describes the Views. Exec is the type of
// the caller's execution space instance, or void if there is none.
template <class Exec = void, class Call, class... Arguments>
auto describe([[maybe_unused]] const Call& call, [[maybe_unused]] const Arguments&... arguments) {
  using Traits = CallTraits<Call, Arguments...>;
  using Options = typename Call::Options;
  using Space = std::conditional_t<std::is_void_v<Exec>,
                                   typename KeyTraits<typename Traits::Keys>::Space, Exec>;
  using Indices = std::index_sequence_for<Arguments...>;
  constexpr Mistake mistake = Traits::template first_mistake<Space>(Indices{});
  if constexpr (Traits::has_view_likes(Indices{})) {
    return describe_as_views<Exec>(call, Indices{}, arguments...);
  } else if constexpr (mistake != Mistake::none) {
    explain<mistake, Call, Arguments...>();
    return RefusedRequest{};
  } else {
    using Outputs = typename Traits::Outputs;
    constexpr size_t given =
        (size_t{Traits::returns_count} + ... + (is_views<Arguments> ? view_count<Arguments> : 0));
    constexpr size_t count =
        given + view_count<typename Outputs::OutKeys> + view_count<typename Outputs::OutValues>;
    using Method = decltype(Call::template method<Call>(arguments...));
    Request<Space, Method, count> request{
        Call::template method<Call>(arguments...),
        {Call::name, nullptr, static_cast<int>(count),
         Options::template get<Axis>(Axis{Traits::rank - 1}, arguments...).dimension,
         Options::template get<Direction>(Direction{Call::direction}, arguments...),
         Options::template get<Policy>(Policy{}, arguments...),
         Options::template get<KeyBits>(KeyBits{}, arguments...).bits, nullptr, false,
         Options::template get<IndexBase>(IndexBase{}, arguments...).base},
        nullptr,
        {}};

    size_t index = 0;
    size_t next = given - Call::keys_at;  // the keys come first, and any Views before them last
    (add_argument<Traits, given>(request, arguments, index, next), ...);
    if constexpr (count > given) {
      const Outputs outputs = Options::template get<AnyInto>(Absent{}, arguments...);
      next = given;
      add_outputs(outputs.keys, Traits::out_keys, request.arrays, next);
      add_outputs(outputs.values, Traits::out_values, request.arrays, next);
    }
    if constexpr (Call::takes_range && Traits::template has<AnyInteger>)
      narrow(Call::name, request.arrays, arguments...);
    return request;
  }
}

template <class Exec, class Call, size_t... Index, class... Arguments>
auto describe_as_views(const Call& call, std::index_sequence<Index...> /*indices*/,
                       const Arguments&... arguments) {
  using Traits = CallTraits<Call, Arguments...>;
  return describe<Exec>(call, Traits::template view_of<Index>(arguments)...);
}

template <class... Arguments>
inline constexpr bool starts_with_space = Kokkos::is_execution_space<Nth<0, Arguments...>>::value;

template <class Call, class... Arguments>
inline constexpr bool lacks_views =
    sizeof...(Arguments) < std::size(Call::parameters) + (starts_with_space<Arguments...> ? 1 : 0);

// Runs a call whose arguments may start with an execution space instance.
template <class Call, class First, class... Rest>
Plan run_call(Mode mode, const Call& call, const First& first, const Rest&... rest) {
  if constexpr (starts_with_space<First>) {
    return describe<First>(call, rest...).run(mode, first);
  } else {
    return describe(call, first, rest...).run(mode);
  }
}

struct PlanCall {
  template <class Call, class... Arguments>
  Plan operator()(const Call& call, const Arguments&... arguments) const {
    return run_call(Mode::plan, call, arguments...);
  }
};

}  // namespace ordo::ORDO_DETAIL

// ORDO_EACH(f, a, b) is f(a), f(b), for one to six names.
#define ORDO_EACH(f, ...)                                                                    \
  ORDO_SEVENTH(__VA_ARGS__, ORDO_EACH_6, ORDO_EACH_5, ORDO_EACH_4, ORDO_EACH_3, ORDO_EACH_2, \
               ORDO_EACH_1, ~)                                                               \
  (f, __VA_ARGS__)
#define ORDO_SEVENTH(a, b, c, d, e, f, g, ...) g
#define ORDO_EACH_1(f, a) f(a)
#define ORDO_EACH_2(f, a, b) f(a), f(b)
#define ORDO_EACH_3(f, a, ...) f(a), ORDO_EACH_2(f, __VA_ARGS__)
#define ORDO_EACH_4(f, a, ...) f(a), ORDO_EACH_3(f, __VA_ARGS__)
#define ORDO_EACH_5(f, a, ...) f(a), ORDO_EACH_4(f, __VA_ARGS__)
#define ORDO_EACH_6(f, a, ...) f(a), ORDO_EACH_5(f, __VA_ARGS__)
#define ORDO_TYPE(name) name##_type
#define ORDO_CLASS(name) class name##_type
#define ORDO_PARAMETER(name) const name##_type& name

// The operators of a call. They name each View, so that an editor can show the parameters.
#define ORDO_CALL_OPERATORS(Call, ...)                                                        \
  template <class Exec, ORDO_EACH(ORDO_CLASS, __VA_ARGS__), class... Option,                  \
            std::enable_if_t<starts_with_space<Exec>, int> = 0>                               \
  void operator()(const Exec& exec, ORDO_EACH(ORDO_PARAMETER, __VA_ARGS__),                   \
                  const Option&... options) const {                                           \
    describe<Exec>(*this, __VA_ARGS__, options...).run(Mode::queue, exec);                    \
  }                                                                                           \
  template <ORDO_EACH(ORDO_CLASS, __VA_ARGS__), class... Option,                              \
            std::enable_if_t<!starts_with_space<ORDO_EACH(ORDO_TYPE, __VA_ARGS__)>, int> = 0> \
  void operator()(ORDO_EACH(ORDO_PARAMETER, __VA_ARGS__), const Option&... options) const {   \
    describe(*this, __VA_ARGS__, options...).run(Mode::block);                                \
  }                                                                                           \
  ORDO_TOO_FEW_OPERATOR(Call)

// Takes what the other operators cannot, only to explain the mistake.
#define ORDO_TOO_FEW_OPERATOR(Call)                                                   \
  template <class... TooFew, std::enable_if_t<lacks_views<Call, TooFew...>, int> = 0> \
  void operator()(const TooFew&... /*arguments*/) const {                             \
    explain<Mistake::too_few, Call, TooFew...>();                                     \
  }
