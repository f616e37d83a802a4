# Writes mpirun.txt for jobs/local.sh: the path of our MPI's mpirun, or nothing if it is unknown.
# FindMPI's MPIEXEC_EXECUTABLE is the first on the PATH, which may belong to another MPI.

# Sets `variable` to the mpirun beside `mpicc`. Links are followed, because Debian's mpicc leads to
# mpicc.openmpi or mpicc.mpich, and its plain mpirun can lead to the other MPI.
function(evocade_find_mpirun variable mpicc)
  set(${variable} "" PARENT_SCOPE)
  while(EXISTS "${mpicc}")
    get_filename_component(folder "${mpicc}" DIRECTORY)
    if(mpicc MATCHES "/mpicc([^/]*)$")
      if(EXISTS "${folder}/mpirun${CMAKE_MATCH_1}")
        set(${variable} "${folder}/mpirun${CMAKE_MATCH_1}" PARENT_SCOPE)
      endif()
    endif()
    if(NOT IS_SYMLINK "${mpicc}")
      break()
    endif()
    file(READ_SYMLINK "${mpicc}" target)
    get_filename_component(mpicc "${target}" ABSOLUTE BASE_DIR "${folder}")
  endwhile()
endfunction()

evocade_find_mpirun(mpirun "${MPI_C_COMPILER}")
file(WRITE ${PROJECT_BINARY_DIR}/mpirun.txt "${mpirun}\n")
