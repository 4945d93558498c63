package dev.benchline.core;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a type or package that is public only so that Benchline's own packages can share it. It may
 * change in any release.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({
  ElementType.TYPE,
  ElementType.PACKAGE,
  ElementType.FIELD,
  ElementType.METHOD,
  ElementType.CONSTRUCTOR
})
public @interface Internal {}
