; Installs for the current user, so it needs no administrator.
Target amd64-unicode
Name "Belay"
OutFile "${OUT}"
Icon "${FROM}/belay.ico"
InstallDir "$LOCALAPPDATA\Programs\Belay"
RequestExecutionLevel user

!include WinMessages.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Belay"

Page directory
Page instfiles
UninstPage uninstConfirm
UninstPage instfiles

; Explorer then gives the new PATH to the terminals that it starts.
!macro ChangePath COMMAND
  nsExec::Exec '"$INSTDIR\belay-cli.exe" ${COMMAND}'
  Pop $0
  StrCmp $0 "0" +2
    MessageBox MB_ICONEXCLAMATION "Your PATH could not be changed. The command line is $INSTDIR\belay-cli.exe." /SD IDOK
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

; A program that is running, as an agent's bridge often is, can be renamed but not replaced.
!macro MoveAside PROGRAM
  GetTempFileName $0 "$INSTDIR"
  Delete $0
  Rename "$INSTDIR\${PROGRAM}" "$0.old"
  Delete "$INSTDIR\*.tmp.old"
!macroend

Section
  SetOutPath "$INSTDIR"
  !insertmacro MoveAside belay.exe
  !insertmacro MoveAside belay-cli.exe
  File "${FROM}/belay.exe" "${FROM}/belay-cli.exe" "${FROM}/LICENSE"
  !insertmacro ChangePath add-to-path
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Belay.lnk" "$INSTDIR\belay.exe"
  WriteRegStr HKCU "${ENTRY}" DisplayName "Belay"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\belay.exe"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

; Settings and recovery points stay.
Section Uninstall
  !insertmacro ChangePath remove-from-path
  !insertmacro MoveAside belay.exe
  !insertmacro MoveAside belay-cli.exe
  Delete "$INSTDIR\LICENSE"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Belay.lnk"
  DeleteRegKey HKCU "${ENTRY}"
SectionEnd
