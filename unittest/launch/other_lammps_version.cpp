// Preloaded into LAMMPS, this makes it look like another version to the plugin.

extern "C" __attribute__((visibility("default"))) int lammps_version(void* /*lammps*/) {
  return 20230802;
}
