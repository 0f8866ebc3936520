typedef long layer_size_t;
int layersCount(void);
