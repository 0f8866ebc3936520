"""The C++ front end. It restates C++ declarations as C, so no later stage knows C++."""
