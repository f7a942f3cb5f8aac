"""For Spack 1.x. After `spack repo add spack/spack_repo/ordo`, it installs this checkout."""

from pathlib import Path
from typing import List

from spack_repo.builtin.build_systems.cmake import CMakePackage

from spack.package import depends_on, variant, version


class Ordo(CMakePackage):  # type: ignore[misc]
    """Stable sorts for Kokkos Views, on CUDA, HIP, SYCL and CPUs."""

    git = Path(__file__).resolve().parents[5].as_uri()

    version("main", branch="main")

    variant("precompiled", default=False, description="Build the library Ordo::precompiled")
    variant("c", default=False, description="Build the C libraries")
    variant("fortran", default=False, description="Build the Fortran module, and the C libraries")
    variant("mpi", default=False, description="Sort across MPI ranks")
    variant("kernels", default=False, description="Replace the CRS sorts of Kokkos Kernels")

    depends_on("cxx", type="build")
    depends_on("c", type="build", when="+c")
    depends_on("c", type="build", when="+fortran")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@3.21:", type="build")
    depends_on("kokkos@3.4:")
    depends_on("kokkos-kernels@3.4:", when="+kernels")
    depends_on("mpi", when="+mpi")

    def cmake_args(self) -> List[str]:
        """Nothing is compiled but the libraries that are asked for."""
        parts = ("TESTS", "BENCHMARKS", "EXAMPLES")
        return [self.define_from_variant("ORDO_ENABLE_MPI", "mpi"),
                self.define_from_variant("ORDO_BUILD_PRECOMPILED", "precompiled"),
                self.define_from_variant("ORDO_BUILD_C", "c"),
                self.define_from_variant("ORDO_BUILD_FORTRAN", "fortran"),
                *(self.define(f"ORDO_BUILD_{part}", False) for part in parts)]
