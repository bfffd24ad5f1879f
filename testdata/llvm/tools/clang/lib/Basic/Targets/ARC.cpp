#include "ARC.h"
