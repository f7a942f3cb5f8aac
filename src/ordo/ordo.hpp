// Ordo: stable sorts for Kokkos. This header is the whole library.
#pragma once

#include <ordo/arrays.hpp>
#include <ordo/error.hpp>
#include <ordo/options.hpp>
#include <ordo/plan.hpp>
#include <ordo/rows.hpp>
#include <ordo/segments.hpp>
#include <ordo/top_k.hpp>
#include <ordo/workspace.hpp>
#include <ordo/zip.hpp>
