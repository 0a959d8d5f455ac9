; Installs for the current user, so it needs no administrator.
Unicode true
Name "Belay"
OutFile "${OUT}"
Icon "${FROM}/belay.ico"
InstallDir "$LOCALAPPDATA\Programs\Belay"
RequestExecutionLevel user

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Belay"

Page directory
Page instfiles
UninstPage uninstConfirm
UninstPage instfiles

Section
  SetOutPath "$INSTDIR"
  File "${FROM}/belay.exe" "${FROM}/belay-cli.exe" "${FROM}/LICENSE"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Belay.lnk" "$INSTDIR\belay.exe"
  WriteRegStr HKCU "${ENTRY}" DisplayName "Belay"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\belay.exe"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

; Settings and recovery points stay.
Section Uninstall
  Delete "$INSTDIR\belay.exe"
  Delete "$INSTDIR\belay-cli.exe"
  Delete "$INSTDIR\LICENSE"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Belay.lnk"
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
