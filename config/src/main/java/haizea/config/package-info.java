/** What users type and what they are told: values, times, errors with a place, and the console. */
@NullMarked
package haizea.config;

import org.jspecify.annotations.NullMarked;
