/** Checks that stop start-up where the host application cannot run Lifecycle, or would be changed by it unnoticed. */
@NullMarked
package dev.lifecycle.spring.host;

import org.jspecify.annotations.NullMarked;
