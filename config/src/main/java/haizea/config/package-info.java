/** The console, on which commands and servers talk to their user. */
@NullMarked
package haizea.config;

import org.jspecify.annotations.NullMarked;
