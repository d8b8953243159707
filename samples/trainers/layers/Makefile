CUDA ?= /usr/local/cuda
CXXFLAGS = -std=c++17 -g -Og -Wall -Wextra -isystem $(CUDA)/include $(DEFS)
OBJECTS = device.o tensor.o layers.o adam.o loader.o checkpoints.o meters.o train.o kernels.o

train: $(OBJECTS)
	nvcc $(LINK) -o $@ $(OBJECTS) -lcublas

kernels.o: kernels.cu kernels.h
	nvcc -g -c $<

%.o: %.cpp $(wildcard *.h)
	$(CXX) $(CXXFLAGS) -c $<

clean:
	rm -f train $(OBJECTS)

.PHONY: clean
