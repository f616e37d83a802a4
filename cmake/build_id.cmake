# A script: writes OUTPUT, a header with a hash of the sources under ROOT. Ranks compare it, so it
# leaves out the compiler and the paths, which change no result.
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/src/*.[ch] ${ROOT}/include/*.h)
set(hashes "")
foreach(file IN LISTS files)
  file(SHA256 ${ROOT}/${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 16 id)
file(WRITE ${OUTPUT} "#define EVO_BUILD_ID UINT64_C(0x${id})\n")
