/** What a hypervisor must offer, and what it may ask of the server. */
@NullMarked
package haizea.enactment.spi;

import org.jspecify.annotations.NullMarked;
