/** The supervisor, which makes real hosts follow the stored plan, and what the server may ask of it. */
@NullMarked
package haizea.enactment;

import org.jspecify.annotations.NullMarked;
