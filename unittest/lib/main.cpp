#include "unittest/support/suite.h"

int main(int argc, char** argv) { return tessera::test::run_suite(argc, argv); }
