// Stands in for SDL's counter. Each reading is 1/25 s after the last, until $COUNTER_STOPS_AT
// seconds. A few readings later, when that moment's picture is on screen, it creates the file "stopped".
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define FREQUENCY 25
#define FRAMES_TO_THE_SCREEN 5

uint64_t SDL_GetPerformanceFrequency(void) {
    return FREQUENCY;
}

uint64_t SDL_GetPerformanceCounter(void) {
    static uint64_t readings;
    uint64_t last = atoi(getenv("COUNTER_STOPS_AT")) * FREQUENCY;
    if (readings == last + FRAMES_TO_THE_SCREEN) fclose(fopen("stopped", "w"));
    uint64_t reading = readings++;
    return reading < last ? reading : last;
}
