/** What users type and what they are told: values, times, and errors with a place. */
@NullMarked
package haizea.formats.text;

import org.jspecify.annotations.NullMarked;
