variable "notes" {
  description = <<-EOT
    one

    two */ $${not} "code"
  EOT
  type        = bool
  default     = null
}

variable "settings" {
  type = object({a=string, b=optional(number,3)})
}

variable "listeners" {
  type = list(object({
    # The port to bind
    port = number
    tls  = optional(object({ key = string }), null)
  }))
}

variable "stage" {
  type = string

  validation {
    condition     = contains(["dev", "prod"], var.stage)
    error_message = "The stage is dev or prod."
  }
}

variable "replicas" {
  type     = number
  nullable = false

  validation {
    condition     = var.replicas > 0
    error_message = "At least one is needed."
  }
}

variable "zones" {
  type = set(string)

  validation {
    condition     = length(var.zones) > 0
    error_message = "Name a zone."
  }
}

variable "bucket" {
  type = string

  validation {
    condition     = can(regex("^[a-z]+$", var.bucket)) && length(var.bucket) < 20
    error_message = "Not ${var.bucket}."
  }
}

variable "pair" {
  type = tuple([bool, map(string), object({ id = number, for = string })])
}

variable "anything" {}

variable "password" {
  type      = string
  sensitive = true
}

variable "fallback_password" {
  type      = string
  sensitive = true
  default   = "hunter2"
}

variable "token" {
  type      = string
  ephemeral = true
  default   = null
}

variable "script" {
  type    = string
  default = <<-EOT
    #!/bin/sh
      echo $${HOME} %%{x} \n
  EOT
}

variable "flush_left" {
  default = [<<EOT
at the margin

EOT
  ]
}

variable "seconds" {
  default = 60*60
}

variable "wrapped" {
  default = "${"text"}"
}

variable "numbers" {
  default = [1/3, 1e400, -0.10, 12345678901234567890123]
}

variable "tags" {
  type = map(string)
  default = {
    zone="a" # the first
    "for" = "b"
  }
}

variable "old" {
  type       = string
  default    = "a"
  deprecated = "use b"
}

variable "overridden" {
  type    = number
  default = 7
}
