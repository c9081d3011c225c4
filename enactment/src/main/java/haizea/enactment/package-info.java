/** Makes real hosts follow the stored plan. What differs between hypervisors is behind {@link Hypervisor}. */
@NullMarked
package haizea.enactment;

import org.jspecify.annotations.NullMarked;
