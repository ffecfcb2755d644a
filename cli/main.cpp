#include <cstdio>

int main() { std::puts("onegin " ONEGIN_VERSION); }
