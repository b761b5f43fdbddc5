/** Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.spring.internal;

import org.jspecify.annotations.NullMarked;
