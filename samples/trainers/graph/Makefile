CUDA ?= /usr/local/cuda
CFLAGS = -std=c11 -g -Og -Wall -Wextra -isystem $(CUDA)/include $(DEFS)
OBJECTS = context.o storage.o tensor.o math.o list.o autograd.o functions.o module.o adam.o train.o kernels.o

train: $(OBJECTS)
	nvcc $(LINK) -o $@ $(OBJECTS) -lcublas

kernels.o: kernels.cu kernels.h
	nvcc -g -c $<

%.o: %.c base.h tensor.h nn.h kernels.h
	$(CC) $(CFLAGS) -c $<

clean:
	rm -f train $(OBJECTS)

.PHONY: clean
