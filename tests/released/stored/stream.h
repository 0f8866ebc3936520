/* Not bound, so its handle belongs to another library. */
typedef struct CUstream_st *cudaStream_t;
