variable "overridden" {
  description = "Said by the override"
}
