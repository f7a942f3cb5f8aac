# ordo_add_mpi_test(name ranks target [argument...]): a test that starts its ranks with mpiexec.

function(ordo_add_mpi_test name ranks target)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                                ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${target}> ${ARGN})
  # These let Open MPI start more ranks than there are cores, in a container and on one machine.
  # Other MPIs ignore them.
  set(environment
      OMP_NUM_THREADS=1
      OMP_PROC_BIND=false
      OMPI_ALLOW_RUN_AS_ROOT=1
      OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      OMPI_MCA_rmaps_base_oversubscribe=1
      PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
      OMPI_MCA_mpi_yield_when_idle=1
      OMPI_MCA_pml=ob1
      OMPI_MCA_btl=^tcp,openib,ofi
      OMPI_MCA_btl_vader_single_copy_mechanism=none
      OMPI_MCA_oob_tcp_if_include=lo)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" PROCESSORS ${ranks} TIMEOUT 300)
endfunction()
