// The entry point of the test programs that run LAMMPS in their own process.

#include <mpi.h>

#include <cstdlib>

#include "unittest/support/paths.h"
#include "unittest/support/suite.h"

int main(int argc, char** argv) {
  setenv("LAMMPS_PLUGIN_PATH", (tessera::test::prefix() / "lib/tessera").c_str(), 1);
  // One rank needs no Open MPI daemon, which a sanitizer would follow.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  MPI_Init(&argc, &argv);
  const int exit_code = tessera::test::run_suite(argc, argv);
  MPI_Finalize();
  return exit_code;
}
