CUDA ?= /usr/local/cuda
CFLAGS = -std=c11 -g -Og -Wall -Wextra -isystem $(CUDA)/include $(DEFS)
OBJECTS = device.o buffer.o array.o blas.o layers.o net.o loader.o snapshots.o train.o kernels.o

train: $(OBJECTS)
	nvcc $(LINK) -o $@ $(OBJECTS) -lcublas

kernels.o: kernels.cu kernels.h
	nvcc -g -c $<

%.o: %.c array.h net.h kernels.h
	$(CC) $(CFLAGS) -c $<

clean:
	rm -f train $(OBJECTS)

.PHONY: clean
